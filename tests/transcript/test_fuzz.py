"""Whatever a file holds, it is refused with a CuaError or it folds and exports."""

import copy
import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cua_tui.core.errors import CuaError
from cua_tui.transcript import opening
from cua_tui.transcript.exporting.saving import WRITERS
from tests.transcript.samples import VERSION1, exported, json_lines, response

EXAMPLES = 50
ODD = st.sampled_from(
    [
        *(None, True, 0, -1, 10**400, 1e300, float("nan"), "", "\ud800", "data:,", "form"),
        *("message", "user", "computer_call", "shell_call_output", "incomplete", "error"),
        *([], [[]], [None], [{}], [0, 0], {}, {"type": []}, {"type": "click"}, {"role": 1}),
    ]
)


@cache
def seeds():
    recording = opening.read(str(VERSION1))
    items = json.loads(exported(recording, "responses"))
    messages = json.loads(exported(recording, "agent-framework"))
    whole = response(*items[1:3], usage={"input_tokens": 1}, created_at=1, model="m")
    wrapped = [{"type": "item", "raw_item": item} for item in items[1:6]]
    shapes = {
        "journal": list(map(json.loads, (VERSION1 / "journal.jsonl").read_bytes().splitlines())),
        "items": items,
        "framework": [{"type": "session", "state": {"in_memory": {"messages": messages}}}],
        "exchanges": [{"request": {"input": items[:n]}, "response": whole} for n in (1, 4)],
        "state": [{"original_input": "Go", "generated_items": wrapped, "model_responses": [whole]}],
        "stream": [
            {"type": "response.created", "response": whole},
            {"type": "response.output_item.done", "item": items[2]},
            {"type": "error", "message": "x"},
            {"type": "response.completed", "response": whole},
        ],
    }
    return json.loads(json.dumps(shapes)), exported(recording, "archive")


def places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def survives(opened, content):
    try:
        recording = opened(content)
    except CuaError as error:
        assert "theirs.dat" in str(error)
    else:
        assert all(exported(recording, kind) for kind in WRITERS)


@pytest.mark.parametrize("shape", ["journal", "items", "framework", "exchanges", "state", "stream"])
@settings(max_examples=EXAMPLES)
@given(changes=st.lists(ODD, min_size=1, max_size=3), random=st.randoms(use_true_random=True))
def test_changed_values(opened, shape, changes, random):
    values = copy.deepcopy(seeds()[0][shape])
    for odd in changes:
        holder, key = random.choice(list(places(values)))
        if random.random() < 0.2 and holder is not values:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(odd)
    survives(opened, json_lines(values))


@pytest.mark.parametrize("shape", ["archive", "stream"])
@settings(max_examples=EXAMPLES)
@given(patch=st.binary(max_size=4), random=st.randoms(use_true_random=True))
def test_changed_bytes(opened, shape, patch, random):
    shapes, archive = seeds()
    stream = "".join(f"data: {json.dumps(event)}\n\n" for event in shapes["stream"]).encode()
    data = bytearray(archive if shape == "archive" else stream)
    start = random.randrange(len(data))
    data[start : start + len(patch)] = patch
    survives(opened, bytes(data))
