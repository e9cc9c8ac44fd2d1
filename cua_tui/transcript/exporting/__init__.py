"""A recording as a file for someone else. `saving.export` is the way in."""
