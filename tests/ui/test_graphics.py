"""Asking a terminal what it can draw."""

import os
import subprocess
import sys

import pytest

pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
REPORT = "from cua_tui.ui.graphics import *; sys.stderr.write(f'{SIXEL} {KITTY}')"


@pytest.mark.parametrize(
    ("size", "features", "kitty", "chosen"),
    [
        ((24, 80), b"62;4", False, "True False"),
        ((24, 80), b"62;4", True, "True False"),
        ((24, 80), b"62;", True, "False True"),
        ((24, 80), b"64;42", False, "False False"),
        ((24, 80), None, False, "False False"),
        ((0, 0), b"62;4", False, "False False"),
        ((0, 0), b"62;", True, "False False"),
    ],
)
def test_the_best_protocol_that_a_terminal_can_take_is_chosen(size, features, kitty, chosen):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, size)
    command = [sys.executable, "-c", REPORT]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=subprocess.PIPE) as app:
        os.close(theirs)
        try:
            while asked := os.read(ours, 4096):
                if kitty and b"\x1b_G" in asked:
                    os.write(ours, b"\x1b_Gi=31;OK\x1b\\")
                if features and b"\x1b[c" in asked:
                    os.write(ours, b"\x1b[?" + features + b"c")
        except OSError:
            os.close(ours)
        assert app.stderr.read().decode() == chosen
