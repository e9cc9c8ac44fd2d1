"""What the operator feels: keys in the terminal, the stop, and the cost of a waiting prompt."""

import time

from benchmarks import trials
from benchmarks.desk import SIXELS, Desk
from benchmarks.figures import cpu_seconds, heading, median, p95, row, worst
from tests.support import wire
from tests.support.xdisplay import wait_until

PICTURES = {"half cells": (), "sixels": SIXELS}
PRESSES, STOPS, IDLE_SECONDS = 40, 10, 10
_STILL = 0.25
_LISTEN = """var last;
for (const kind of ["input", "mousemove", "mouseup"])
  addEventListener(kind, () => last = Date.now() / 1000, true);
"""


def repaint_times(desk, tui, keys):
    """For each key, the seconds until the terminal began to change and until it had finished."""
    box, first, last = desk.box_of(tui.window), [], []
    desk.x.activate(tui.window)
    time.sleep(1)
    for key in keys:
        shown, changes = desk.grab(box), []
        pressed, _ = desk.tap(key, held=0)
        while time.time() < (changes[-1] + _STILL if changes else pressed + 5):
            time.sleep(0.003)
            if (now := desk.grab(box)) != shown:
                shown = now
                changes.append(time.time())
        first.append(changes[0] - pressed)
        last.append(changes[-1] - pressed)
    return first, last


def keys():
    """Walking the timeline of a live session, where each key brings two other screenshots."""
    heading("Pictures", "Key to repaint: median, p95 ms", "Until the pictures are drawn")
    with Desk() as desk:
        for name, flags in PICTURES.items():
            with desk.session(flags=flags) as (tui, model):
                for number in range(PRESSES // 2):
                    desk.browser.eval(f"scrollTo(0, {40 * number + 40})")
                    model.look()
                model.propose(wire.click(100, 100))
                tui.prompt()
                times = repaint_times(desk, tui, ["Up"] * PRESSES)
                row(name, *(f"{median(each)}, {p95(each)}" for each in times))


def waiting():
    heading("While a prompt waits", "Share of a core, both processes")
    for name, density, scene in (
        ("A still screen", 1, "instant"),
        ("A video playing", 1, "video"),
        ("A video playing at 4K", 2, "video"),
    ):
        with Desk(density) as desk, desk.session() as (tui, model):
            desk.browser.eval(f"reset({scene!r})")
            model.look()
            model.propose(wire.click(100, 100))
            tui.prompt()
            used = cpu_seconds(tui.pid)
            time.sleep(IDLE_SECONDS)
            row(name, f"{(cpu_seconds(tui.pid) - used) / IDLE_SECONDS:.1%}")


def stop():
    """From Esc, pressed in Chromium, to the last input that the page receives."""
    path = [{"x": 500 + 100 * (step % 2), "y": 25} for step in range(900)]
    actions = {
        "Typing": wire.type_text(trials.TYPED * 500),
        "Dragging": {"type": "drag", "path": path},
    }
    heading("Esc during", "To the last input: median ms", "Worst")
    with Desk() as desk, desk.session() as (tui, model):
        desk.browser.eval(_LISTEN)
        for name, action in actions.items():
            row(name, median(delays := _stops(desk, tui, model, action)), worst(delays))


def _stops(desk, tui, model, action):
    delays = []
    for number in range(STOPS):
        desk.browser.eval("reset('typing'); new Promise(done => setTimeout(done, 150))")
        model.look()
        model.propose(action)
        tui.prompt()
        desk.browser.eval("last = null")
        tui.read_and_approve()
        wait_until(lambda: desk.browser.eval("last"), "the input")
        time.sleep(0.1 + number * 0.013)
        pressed, _ = desk.tap("Escape")
        wait_until(lambda: "Paused" in tui.prompt(), "the pause")
        delays.append(max(desk.browser.eval("last") - pressed, 0))
        tui.answer("p")
        model.request()
    return delays
