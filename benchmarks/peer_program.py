"""Runs in a peer's own environment: does each action that it reads, and says how long it took."""

import base64
import json
import sys
import time
from pathlib import Path

CUA_AGENT_SLEEP = 0.5


def cua_auto(kind, point, text):
    from cua_auto import keyboard, mouse, screen

    began = time.time()
    if kind == "click":
        mouse.click(*point)
    elif kind == "scroll":
        mouse.move_to(*point)
        mouse.scroll_down(3)
    else:
        keyboard.type_text(text)
    time.sleep(CUA_AGENT_SLEEP)
    encoded = screen.screenshot_b64()
    return began, time.time(), encoded


def gptme(kind, point, text):
    from gptme.tools.computer import _get_api_resolution, act_and_observe, computer

    sys.modules["gptme.tools.screenshot"].OUTPUT_DIR = Path.home() / "screenshots"
    width, height = _get_api_resolution()
    point = round(point[0] * width / 1920), round(point[1] * height / 1080)
    if kind == "click":
        computer("mouse_move", coordinate=point)  # Not timed: its click takes no point on X11.
    began = time.time()
    if kind == "click":
        messages = act_and_observe("left_click")
    elif kind == "scroll":
        messages = act_and_observe("scroll", text="down", coordinate=point)
    else:
        messages = act_and_observe("type", text=text)
    encoded = base64.b64encode(Path(messages[-1].files[0]).read_bytes()).decode()
    return began, time.time(), encoded


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    act = {"cua-auto": cua_auto, "gptme": gptme}[sys.argv[1]]
    for line in sys.stdin:
        print(json.dumps(act(*json.loads(line))), file=answers, flush=True)
