"""The most that a file from elsewhere may hold. docs/transcripts.md lists these."""

from cua_tui.core.errors import CuaError

MAX_FILE_BYTES = 1_000_000_000
MAX_JOURNAL_BYTES = 250_000_000
MAX_IMAGE_BYTES = 50_000_000
MAX_IMAGE_PIXELS = 64_000_000
MAX_NESTING = 100
MAX_RESPONSE_ITEMS = 1_000


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise CuaError(f"{name} is larger than {limit // 10**6:,} MB, the most that can be opened.")


def nests_deeper(value: object, limit: int) -> bool:
    level = [value]
    for _ in range(limit):
        level = [
            entry
            for each in level
            if isinstance(each, dict | list)
            for entry in (each.values() if isinstance(each, dict) else each)
            if isinstance(entry, dict | list)
        ]
        if not level:
            return False
    return True
