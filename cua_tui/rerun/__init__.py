"""Running a transcript again: the same loop, with a plan in the model's place."""
