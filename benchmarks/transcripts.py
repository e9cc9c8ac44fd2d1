"""Time and peak memory for writing, opening, listing, importing and exporting transcripts.

    python benchmarks/transcripts.py [STEPS...]

Each job runs in a new process. Its time leaves out Python's start and the imports; its memory is
the whole process's. Needs Linux or macOS, and about 2 GB in the temporary folder.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw

from cua_tui.core import events as ev
from cua_tui.core.outputs import output_for
from cua_tui.core.screen import Crop, Frame, Rect, Size, Target, Window
from cua_tui.core.session import Session
from cua_tui.transcript import opening, store
from cua_tui.transcript.exporting.saving import WRITERS, export

SIZES = (5, 500, 5000)
"""Small, ten times a usual session of 50 steps, and the scale target."""
LISTED = 300
SIZE, AREA = Size(1600, 900), Rect(0, 0, 1920, 1080)


def screen(size: Size) -> bytes:
    image = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(image)
    for row in range(0, size.height, 45):
        words = f"Train {row * 37} leaves platform {row % 11} for Ankara at {row % 24}:40"
        draw.text((20 + row % 300, row), words, "#223", font_size=18)
    image.save(png := BytesIO(), "PNG")
    return png.getvalue()


def write(steps: int) -> str:
    """Each step has reasoning, two actions with crops, six windows and a screenshot of its own."""
    frame_png, crop_png = screen(SIZE), screen(Size(160, 96))
    session, waits = Session(), []
    with store.create() as journal:

        def emit(event: ev.Event) -> None:
            began = time.perf_counter()
            journal.append(event)
            if isinstance(event, ev.ActionStarted):
                waits.append(time.perf_counter() - began)
            session.apply(event)

        def unique(png: bytes) -> str:
            return journal.images.hold(png + os.urandom(8))

        emit(ev.SessionStarted(task="Enter the timetable", model="gpt-6.1-sol"))
        for step in range(steps):
            windows = tuple(
                Window(id=n, app="Firefox", title=f"Timetable {n}, page {step // 9}", rect=AREA)
                for n in range(6)
            )
            call_id, usage = f"call_{step:024}", ev.Usage(4000, 150, 0.01)
            emit(ev.ResponseReceived(response_id=f"r{step}", items=items(call_id), usage=usage))
            for index in range(2):
                crops = (Crop(unique(crop_png), Rect(100, 100, 160, 96)),)
                target = Target(window=windows[0], area=AREA, size=SIZE, crops=crops)
                emit(ev.ActionApproved(call_id=call_id, index=index))
                emit(ev.ActionStarted(call_id=call_id, index=index, target=target))
                emit(ev.ActionFinished(call_id=call_id, index=index))
            shown = {"windows": windows, "focus": windows[0]}
            frame = Frame(image=unique(frame_png), size=SIZE, area=AREA, **shown)
            item = output_for(session.calls[-1], frame)
            emit(ev.CallAnswered(call_id=call_id, item=item, frame=frame))
    return f"{statistics.median(waits) * 1000:.1f} ms to sync an action"


def items(call_id: str) -> tuple[dict, ...]:
    summary = [{"type": "summary_text", "text": "The next row is empty, so I will fill it in."}]
    hidden = os.urandom(600).hex()
    actions = [
        {"type": "click", "button": "left", "x": 412, "y": 388},
        {"type": "type", "text": "09:40 to Ankara"},
    ]
    return (
        {
            "type": "reasoning",
            "id": f"rs_{call_id}",
            "summary": summary,
            "encrypted_content": hidden,
        },
        {"type": "computer_call", "id": f"cu_{call_id}", "call_id": call_id, "actions": actions},
    )


def job(name: str, argument: str) -> str:
    out = Path(os.environ["CUA_TUI_HOME"], argument)
    if name == "write":
        return write(int(argument))
    if name == "list":
        return f"{len(store.summaries())} sessions"
    if name == "export":
        export(opening.read("last"), argument, out)
        return f"{out.stat().st_size / 1e6:.1f} MB file"
    recording = opening.read(str(out) if name == "import" else argument)
    return f"{Session.fold(recording.events).steps} steps"


def measure(home: str, name: str, argument: str) -> None:
    command = [sys.executable, __file__, "--job", name, argument]
    result = subprocess.check_output(command, env=os.environ | {"CUA_TUI_HOME": home})
    seconds, megabytes, remark = json.loads(result)
    print(f"  {name + ' ' + argument:24}{seconds:8.2f} s{megabytes:7.0f} MB  {remark}", flush=True)


def multiply(home: str) -> None:
    (original,) = Path(home, "sessions").iterdir()
    for number in range(LISTED - 1):
        (copy := original.with_name(f"{number:08}")).mkdir()
        os.link(original / "journal.jsonl", copy / "journal.jsonl")
        shutil.copy(original / "summary.json", copy)


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--job"]:
        began = time.perf_counter()
        remark = job(*arguments[1:])
        seconds, peak = (
            time.perf_counter() - began,
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        )
        print(json.dumps([seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), remark]))
        return
    for steps in arguments or map(str, SIZES):
        print(f"{steps} steps")
        with tempfile.TemporaryDirectory() as home:
            measure(home, "write", steps)
            measure(home, "open", "last")
            for kind in WRITERS:
                measure(home, "export", kind)
                if kind != "html":
                    measure(home, "import", kind)
                Path(home, kind).unlink()
            multiply(home)
            measure(home, "list", "all")


if __name__ == "__main__":
    main(sys.argv[1:])
