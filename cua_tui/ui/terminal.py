"""What the app needs of its terminal that Textual does not do, or does unsafely."""

import asyncio
import contextlib
import os
import signal
import sys
from typing import IO, Any

from rich.color import ColorSystem
from rich.traceback import Traceback
from textual.app import App
from textual.driver import Driver

from cua_tui.ui.running import Exit

_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b[23;0t"


class _Output:
    """Textual's writer dies with a closed terminal, and its full queue then blocks the loop."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self.fileno = file, file.fileno

    def write(self, text: str) -> None:
        with contextlib.suppress(OSError):
            self._file.write(text)

    def flush(self) -> None:
        with contextlib.suppress(OSError):
            self._file.flush()


class TerminalApp(App[Exit]):
    def __init__(self) -> None:
        # Textual trusts these over the terminal, and would count a cut-off prompt as shown whole.
        for stale in ("COLUMNS", "LINES"):
            os.environ.pop(stale, None)
        super().__init__()
        self._title = ""
        if self.console.color_system == "standard" and os.environ.get("TERM") != "linux":
            # xterm and tmux own up to only 16 colours, in which a screenshot means nothing.
            self.console._color_system = ColorSystem.EIGHT_BIT

    def do_quit(self) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self._write(_SAVE_TITLE)
        if sys.platform != "win32":
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGTERM, self.do_quit)
            loop.add_signal_handler(signal.SIGINT, self.do_quit)
            loop.add_signal_handler(signal.SIGHUP, self._hung_up)

    def _hung_up(self) -> None:
        """Whatever is printed from here on, by the command line too, must not fail."""
        with open(os.devnull, "wb") as nowhere:
            for output in (1, 2):
                try:
                    os.write(output, b"")
                except OSError:
                    os.dup2(nowhere.fileno(), output)
        self.do_quit()

    def set_title(self, state: str) -> None:
        """Only our own words go here: a title is not a place for the task or the model's text."""
        if state != self._title and not self._exit:
            self._title = state
            self._write(f"\x1b]2;{state} · cua-tui\x07")

    def leave(self, result: Exit) -> None:
        if not self._exit:
            self._write(_RESTORE_TITLE)
            self.exit(result)

    def _write(self, codes: str) -> None:
        if self._driver and not self.is_headless:
            self._driver.write(codes)

    def _build_driver(self, *arguments: Any, **options: Any) -> Driver:
        driver = super()._build_driver(*arguments, **options)
        if file := vars(driver).get("_file"):
            vars(driver)["_file"] = _Output(file)
        if sys.platform != "win32" and driver.can_suspend:
            signal.signal(signal.SIGCONT, lambda *_: self._continued(driver))
        return driver

    def _continued(self, driver: Driver) -> None:
        """Textual would take the terminal over twice, then hang on quitting or leave it raw."""
        reader = vars(driver)["_key_thread"]
        if not self._exit and not (reader and reader.is_alive()):
            driver.resume_application_mode()

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own report shows local variables, which can hold a key or private text."""
        self._return_code = 1
        if self._exception is None:
            self._exception = error
            self._exception_event.set()
        cause = getattr(error, "error", None)  # A failed worker wraps what went wrong.
        error = cause if isinstance(cause, Exception) else error
        self.panic(Traceback.from_exception(type(error), error, error.__traceback__))
