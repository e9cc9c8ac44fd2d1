"""Finding out what works on this machine. Each check gives a *finding*."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from cua_tui.core.errors import CuaError


@dataclass(frozen=True)
class Finding:
    subject: str
    verdict: Literal["ok", "note", "failed", "skipped"]
    """A note is about something that a session can do without."""
    detail: str


def examine(subject: str, check: Callable[[], str], *, needed: bool = True) -> Finding:
    """A check says what it found, or raises CuaError with the remedy."""
    try:
        return Finding(subject, "ok", check())
    except CuaError as error:
        return Finding(subject, "failed" if needed else "note", str(error))
