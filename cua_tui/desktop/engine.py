"""The worker's side of `core.desktop.Desktop`. Any method may raise Cancelled, except `perform`."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from cua_tui.core.actions import Type
from cua_tui.core.desktop import Aim, Change, Outcome
from cua_tui.core.errors import CuaError
from cua_tui.core.events import Noticed
from cua_tui.core.screen import Frame, Rect, Size, Target, Window
from cua_tui.desktop.camera import Camera, Cancelled, Scene
from cua_tui.desktop.changes import first_change, focus_holds
from cua_tui.desktop.chords import Chords
from cua_tui.desktop.hands import Hands
from cua_tui.desktop.messages import EscapeHeard, ImageNeeded, Setup
from cua_tui.desktop.presence import Presence
from cua_tui.desktop.seam import Heard, Platform
from cua_tui.desktop.sending import Sending, receiver_of
from cua_tui.desktop.stage import Stage, were_in_front
from cua_tui.desktop.view import View, find, id_of
from cua_tui.desktop.watch import Watch

CameraMaker = Callable[[Callable[[], Scene], Callable[[], bool]], Camera]

_SECONDS_OF_A_WAIT = 2
_SECONDS_OF_STILLNESS = 1
_SECONDS_BEFORE_SAYING_SO = 3
_SECONDS_FOR_A_WINDOW_TO_OPEN = 10


class Engine:
    def __init__(
        self,
        platform: Platform,
        setup: Setup,
        watch: Watch,
        wake: Callable[[], None],
        make_camera: CameraMaker = Camera,
    ) -> None:
        """`wake` asks, from another thread, for an early `presence.tick`."""
        self._platform, self._setup, self._watch, self._wake = platform, setup, watch, wake
        chords = Chords.of(setup.settings, platform.approve_chord)
        self._hands = hands = Hands(self._pressed)
        self.view = view = View(platform, setup, hands, lambda: self._monitor)
        self._camera = camera = make_camera(view.scene, watch.cancelled)
        self._monitor = self._find_monitor()
        self.stage = Stage(platform.windows, view, camera, watch, chords.terminal.describe())
        self.presence = Presence(platform, view, self.stage, camera, hands, watch, chords)
        self._just_prepared = False
        platform.listener.start(hands.hear)
        if setup.only_title is not None:
            with suppress(Cancelled):
                watch.until(lambda: view.only_window(view.windows()), _SECONDS_FOR_A_WINDOW_TO_OPEN)
        view.scene()

    def idle(self) -> None:
        self._hands.forget_held(self._platform.keyboard.any_down)
        if not self.presence.at_rest and not self._watch.locked:
            self._camera.idle(self.presence.covered)

    def capture(self) -> tuple[Frame, bytes]:
        self._begin()
        self._monitor = self._find_monitor()
        self.stage.clear_for_capture()
        captured = self._camera.capture()
        self._watch.check(now=True)
        return captured

    def glimpse(self, area: Rect, size: Size, part: Rect) -> bytes | None:
        self._begin()
        self.stage.clear_for_capture()
        return self._camera.glimpse(area, size, part)

    def close_suggestions(self, window: Window) -> None:
        self._begin()
        self._wait_for_hands(0)
        self.stage.blink_focus(window)

    def prepare(self, aims: Sequence[Aim], patient: bool, png: bytes | None) -> Change | None:
        frame = aims[0].frame
        if png is None and not self._camera.remembers(frame):
            raise ImageNeeded
        self._begin()
        self._wait_for_hands(_SECONDS_OF_STILLNESS if patient else 0)
        self._monitor = self._find_monitor()
        reached = [frame.window_at(point) for aim in aims for point in aim.action.points]
        self.stage.clear_for_input(frame.focus, were_in_front(frame, reached))
        if change := first_change(aims, self.view.scene()):
            return change
        if (position := self._camera.changed(aims, png)) is not None:
            return Change(position, "The screen has changed around the target.")
        self._just_prepared = True
        return None

    def locate(self, aim: Aim) -> tuple[Target, list[tuple[Rect, bytes]]]:
        self._begin()
        self._camera.settle(aim)
        window = receiver_of(aim, self.view)
        astray = aim.action.needs_focus and id_of(window) != id_of(aim.window)
        if astray and self._just_prepared and aim.window and focus_holds(aim, self.view.scene()):
            self.stage.activate(aim.window, self.view.windows())
            window = receiver_of(aim, self.view)
        popups = window.popups_among(self.view.windows()) if window else ()
        target = Target(window=window, area=aim.frame.area, size=aim.frame.size, popups=popups)
        return target, self._camera.crops(aim)

    def perform(self, aim: Aim | None) -> Outcome:
        try:
            self._begin()
            if aim is None:
                self._watch.until(lambda: False, _SECONDS_OF_A_WAIT)
                return Outcome()
            self._camera.before_input(aim)
        except Cancelled:
            if aim is None:
                return Outcome("stopped", "the wait was cut short")
            return Outcome("stopped", "it had not begun", sent=0)
        action = aim.action
        self._just_prepared &= action.only_looks
        self.view.concealment.input_follows(action, aim.window)
        if aim.conceal and isinstance(action, Type):
            return self._type_privately(aim, action)
        return self._send(aim)

    def _send(self, aim: Aim) -> Outcome:
        outcome = Sending(aim, self._platform, self.view, self._hands, self._watch).run()
        self._camera.after_input(aim)
        return outcome

    def _type_privately(self, aim: Aim, action: Type) -> Outcome:
        if aim.window is None:  # A mask needs a window to follow.
            return Outcome("failed")
        concealment, changed = self.view.concealment, None
        concealment.learn(action.text, [window.title for window in self.view.windows()])
        try:
            unfit = self._platform.keyboard.problem(action)
            outcome = Outcome("failed") if unfit else self._send(aim)
        except Exception as error:  # Its message may quote the text.
            raise CuaError(
                f"Typing private text failed ({type(error).__name__}); resume the session."
            ) from None
        if outcome.status == "done":
            with suppress(Cancelled):
                changed = self._camera.changed_area()
        after = find(self.view.windows(), aim.window.id)
        return replace(outcome, mask=concealment.add(aim.window, after, changed))

    def _begin(self) -> None:
        self.presence.hide()
        self._watch.check(now=True)

    def _pressed(self, heard: Heard) -> None:
        if heard.down and heard.key == "escape":
            self._watch.push(EscapeHeard())
        self._wake()

    def _find_monitor(self) -> Rect:
        number = self._setup.settings.monitor
        if number is None:
            return self._camera.primary()
        monitors = self._camera.monitors()
        if not 1 <= number <= len(monitors):
            known = ", ".join(f"{n} ({m.width}x{m.height})" for n, m in enumerate(monitors, 1))
            raise CuaError(f"There is no monitor {number}; choose from {known}.")
        return monitors[number - 1]

    def _wait_for_hands(self, stillness: float) -> None:
        def ready() -> bool:
            self._platform.listener.catch_up()  # Or the key that approved this could stop it.
            self._hands.stand_guard()
            still = time.monotonic() - self._hands.active_at >= stillness
            return still and not self._platform.keyboard.any_down()

        if not self._watch.until(ready, _SECONDS_BEFORE_SAYING_SO):
            self._watch.push(Noticed(text="Waiting for you to let go of the keyboard and mouse."))
            self._watch.until(ready)
