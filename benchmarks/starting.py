"""How soon each command shows something."""

import subprocess
import time

from benchmarks.desk import SIXELS, Desk, new_home
from benchmarks.figures import heading, median, row, worst
from tests.support.server import Server
from tests.support.terminal import PROGRAM
from tests.support.xdisplay import wait_until

RUNS = 5
_WHITE = b"\xff\xff\xff"


def command_seconds(*arguments, env=None):
    began = time.perf_counter()
    subprocess.run([PROGRAM, *map(str, arguments)], env=env, capture_output=True, check=True)
    return time.perf_counter() - began


def first_paint(desk, tui):
    """From the launch until the app has painted over xterm's white, and written something."""
    left, top, right, bottom = desk.box_of(tui.window)
    while (seconds := time.time() - launched(tui)) < 20:
        pixels = desk.grab((left + 4, top + 4, right - 4, bottom - 4))
        if not pixels.startswith(_WHITE) and len(set(pixels[::97])) > 8:
            return seconds
        time.sleep(0.005)
    raise TimeoutError("The app never painted.")


def launched(tui):
    return (tui.folder / "pid").stat().st_mtime


def main():
    heading("From the launch", "Median ms", "Worst")
    with Desk() as desk, new_home():
        env = desk.x.env | {"OPENAI_API_KEY": "sk-test"}
        for command in ("--help", "run --help", "doctor", "doctor --input"):
            _row(command, [command_seconds(*command.split(), env=env) for _ in range(RUNS + 1)])
        for name, flags in (("half cells", ()), ("sixels", SIXELS)):
            paints, requests = zip(*(_run(desk, flags) for _ in range(RUNS + 1)), strict=True)
            _row(f"run: first paint, with {name}", paints)
        _row("run: first request", requests)


def _run(desk, flags):
    with Server() as server, desk.terminal("run", "Go", server=server, flags=flags) as tui:
        painted = first_paint(desk, tui)
        return painted, wait_until(lambda: server.arrivals)[0] - launched(tui)


def _row(name, seconds):
    """The first run compiles the modules, which an installer has done for a user."""
    row(name, median(seconds[1:]), worst(seconds[1:]))
