"""A terminal UI for supervised computer use. The Python API is `cua_tui.api`."""
