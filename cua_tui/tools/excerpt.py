"""Keeping the head and tail of any amount of output in a fixed amount of memory."""

DEFAULT_LENGTH = 20_000
MAX_LENGTH = 200_000


class Excerpt:
    def __init__(self, limit: int) -> None:
        self.limit, self.length = limit, 0
        self._head = self._tail = ""

    def add(self, text: str) -> None:
        self.length += len(text)
        self._head += text[: self.limit - len(self._head)]
        self._tail = last(self._tail + text, self.limit)

    def text(self, limit: int) -> str:
        """At most `limit` characters, the count of what was cut included."""
        if self.length <= limit:
            return self._head
        room = limit - len(_gap(self.length))
        if room < 0:
            return last("…", limit)
        head, tail = self._head[: room - room // 2], last(self._tail, room // 2)
        return head + _gap(self.length - room) + tail


def last(text: str, count: int) -> str:
    return text[-count:] if count else ""


def bounded(text: str, limit: int = DEFAULT_LENGTH) -> str:
    excerpt = Excerpt(limit)
    excerpt.add(text)
    return excerpt.text(limit)


def share(first: Excerpt, second: Excerpt, limit: int) -> tuple[str, str]:
    """Fit both in `limit`. Each is sure of half, so a flood of output cannot hide an error."""
    for_second = min(second.length, max(limit // 2, limit - first.length))
    return first.text(limit - for_second), second.text(for_second)


def _gap(count: int) -> str:
    return f"\n[{count} characters cut]\n"
