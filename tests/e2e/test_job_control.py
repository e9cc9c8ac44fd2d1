"""Being stopped and continued by a shell, a debugger or a service manager."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.xdisplay import wait_until


@pytest.mark.parametrize("stop", ["SIGSTOP", "SIGTSTP"])
def test_it_goes_on_after_a_stop_and_leaves_the_terminal_as_it_was(start, stop):
    tui, _ = start()
    tui.prompt()
    pid = tui.pid
    terminal = os.readlink(f"/proc/{pid}/fd/0")
    os.kill(pid, getattr(signal, stop))
    wait_until(lambda: "(stopped)" in Path(f"/proc/{pid}/status").read_text(), "the stop")
    os.kill(pid, signal.SIGCONT)
    tui.answer("y")
    assert tui.finished() == 0
    modes = subprocess.check_output(["stty", "-a", "-F", terminal], text=True).split()
    assert {"icanon", "echo"} <= set(modes)
