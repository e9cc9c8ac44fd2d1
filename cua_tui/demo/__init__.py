"""A scripted model and a practice screen, for trying the product with no key."""

TASK = "Book the 9:40 train to Ankara"
MODEL = "scripted-demo"
