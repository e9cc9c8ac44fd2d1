"""Other programs' files: text to JSON values, values to wire items, items to events."""
