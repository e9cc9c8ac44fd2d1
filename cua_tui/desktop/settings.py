"""The `[desktop]` table of the configuration."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class DesktopSettings:
    monitor: int | None = None
    """Counted from 1. None means the primary."""
    private_windows: tuple[str, ...] = ()
    """Globs for `Window.matches`, added to the password managers that are always listed."""
