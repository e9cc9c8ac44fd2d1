"""Owner-only files, locks, and the operating system's refusals as clear errors."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from cua_tui.core.errors import CuaError


@contextmanager
def explained(attempt: str, remedy: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CuaError(f"Cannot {attempt}: {error.strerror or error}{remedy}.") from error


def owner_only(path: str, flags: int) -> int:
    """An `opener` for `open`."""
    return os.open(path, flags, 0o600)


def write_private(path: Path, data: bytes) -> None:
    with open(path, "wb", opener=owner_only) as file:
        file.write(data)


def is_inside(path: Path, folder: Path) -> bool:
    """Whether it is an ordinary file that no link takes out of `folder`."""
    return path.is_file() and path.resolve().is_relative_to(folder.resolve())


def sync(path: Path) -> None:
    """Put a file's bytes, or a folder's names, on the disk."""
    if sys.platform == "win32" and path.is_dir():
        return  # Windows cannot open a folder, and NTFS logs names itself.
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def flush_drive(descriptor: int) -> None:
    """An fsync that also reaches past the drive's cache, as macOS's own does not."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # Network volumes refuse it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def lock(folder: Path) -> FileIO:
    """Claim a session until the returned file is closed or this process dies."""
    file = FileIO(folder / "lock", "a", opener=owner_only)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        raise CuaError(
            f"The session {folder.name} is open in another cua-tui; quit that one first."
        ) from None
    return file
