"""One session of 2,000 clicks: whether its last steps cost more than its first."""

import time

from benchmarks.desk import Desk
from benchmarks.figures import cpu_seconds, heading, median, megabytes, row
from tests.support import wire

STEPS, AROUND = 2000, 30
_EVER_NEW = """var clicks = 0;
$("#target").onclick = () => {
  $("#first").hidden = !($("#second").hidden = $("#first").hidden);
  $("#poster").lastChild.data = `Click ${++clicks}`;
}; 0"""


def main():
    """A rule allows the clicks, so a step runs from one response to the next request."""
    heading("At step", "Response to request: median ms", "CPU ms a step", "Memory in MB")
    with Desk() as desk, desk.session(allowed=("screenshot", "click")) as (tui, model):
        desk.browser.eval(_EVER_NEW)
        point = desk.on_frame(desk.browser.centre("#target"))
        model.look()

        def step():
            _keep_only_the_latest(model.server)
            began = time.time()
            model.propose(wire.click(*point))
            return model.request()[0] - began

        done = 0
        for mark in (20, STEPS // 2, STEPS):
            for _ in range(mark - AROUND // 2 - done):
                step()
            used, seconds = cpu_seconds(tui.pid), [step() for _ in range(AROUND)]
            cpu, done = (cpu_seconds(tui.pid) - used) / AROUND, mark + AROUND // 2
            row(mark, median(seconds), f"{cpu * 1000:.0f}", f"{megabytes(tui.pid):.0f}")
        assert desk.browser.eval("clicks") == done


def _keep_only_the_latest(server):
    """The server would hold every screenshot, and slow the machine that it shares with us."""
    del server.requests[:-1]
    for old in list(server.responses)[:-1]:
        del server.responses[old]
