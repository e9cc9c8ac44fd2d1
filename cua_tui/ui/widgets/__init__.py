"""The parts of a screen. They draw what they are given."""
