"""Choosing the platform."""

import sys

from cua_tui.desktop.seam import Platform


def open_platform() -> Platform:
    """Call it before importing pyautogui or mss. Raises CuaError if there is no desktop."""
    if sys.platform == "win32":
        from cua_tui.desktop.win32 import connect
    elif sys.platform == "darwin":
        from cua_tui.desktop.macos import connect
    else:
        from cua_tui.desktop.x11 import connect
    return connect()
