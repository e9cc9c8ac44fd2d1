"""One response, from its creation to its last event."""

import json
import threading

from tests.support.server.faults import ErrorEvent, Failed, Held, Incomplete, Recorded

_IMAGE_TOKENS = 1500


def tokens_in(items):
    return sum(
        _IMAGE_TOKENS if item.get("type") == "computer_call_output" else len(str(item)) // 4
        for item in items
    )


def items_of(turn):
    if isinstance(turn, Recorded):
        return recorded_response(turn)["output"]
    items = turn if isinstance(turn, dict | list | tuple) else turn.items
    return [items] if isinstance(items, dict) else list(items)


def recorded_response(turn):
    return json.loads(turn.stream.rpartition(b"\ndata: ")[2])["response"]


def since_compaction(items):
    marks = [index for index, item in enumerate(items) if item.get("type") == "compaction"]
    return items[marks[-1] :] if marks else items


class Response:
    def __init__(self, response_id, body, read, output, turn, on_completed):
        self.id, self.body, self.read, self.output = response_id, body, read, output
        self.turn, self.on_completed = turn, on_completed
        self.status, self._lock = "in_progress", threading.Lock()
        self.extra = {}

    @property
    def context(self):
        """What a request that chains on this response inherits."""
        return since_compaction(self.read + self.output)

    def settle(self):
        """Reach the final status, unless the turn is still held. Returns whether it has."""
        with self._lock:
            if self.status == "in_progress":
                match self.turn:
                    case Held(released=released) if not released.is_set():
                        return False
                    case Failed(code=code) | ErrorEvent(code=code):
                        self.extra["error"] = {"code": code, "message": "The model failed."}
                        self.status = "failed"
                    case Incomplete(reason=reason):
                        self.extra["incomplete_details"] = {"reason": reason}
                        self.status = "incomplete"
                    case _:
                        self.on_completed(self)
                        self.status = "completed"
            return True

    def cancel(self):
        with self._lock:
            if self.status == "in_progress":
                self.status = "cancelled"

    def wire(self, status=None):
        status = status or self.status
        model = self.body.get("model", "gpt-6.1-sol")
        wire = {"id": self.id, "object": "response", "created_at": 1, "model": model}
        wire |= {"status": status, "output": [], "tools": self.body.get("tools", [])}
        if status in ("queued", "in_progress"):
            return wire
        read, written = tokens_in(self.read), tokens_in(self.output)
        usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
        return wire | {"output": self.output, "usage": usage} | self.extra

    def opening_events(self):
        first = "queued" if self.body.get("background") else "in_progress"
        yield {"type": "response.created", "response": self.wire(first)}
        yield {"type": "response.in_progress", "response": self.wire("in_progress")}
        for index, item in enumerate(self.output):
            yield from ({**event, "output_index": index} for event in _item_events(item))

    def closing_event(self):
        if isinstance(self.turn, ErrorEvent):
            return {"type": "error", "param": None, **self.extra["error"]}
        return {"type": f"response.{self.status}", "response": self.wire()}


def _item_events(item):
    begun = {key: value for key, value in item.items() if key not in ("actions", "action")}
    begun |= {key: [] for key in ("content", "summary") if key in item}
    yield {"type": "response.output_item.added", "item": begun | {"status": "in_progress"}}
    parts = {
        "message": ("content", "output_text"),
        "reasoning": ("summary", "reasoning_summary_text"),
    }
    field, name = parts.get(item["type"], (None, None))
    for number, part in enumerate(item.get(field) or ()):
        where = {"item_id": item.get("id"), f"{field}_index": number}
        added = "content_part" if field == "content" else "reasoning_summary_part"
        key, kind = ("refusal", "refusal") if "refusal" in part else ("text", name)
        yield {"type": f"response.{added}.added", **where, "part": part | {key: ""}}
        text = part[key]
        for delta in (text[: len(text) // 2], text[len(text) // 2 :]):
            yield {"type": f"response.{kind}.delta", **where, "delta": delta}
    yield {"type": "response.output_item.done", "item": item}
