"""The desktop process's eyes. Every method is called from one thread."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from io import BytesIO

from PIL import Image

from cua_tui.core.desktop import Aim
from cua_tui.core.errors import CuaError
from cua_tui.core.likeness import same_target
from cua_tui.core.screen import Frame, Rect
from cua_tui.desktop.camera.darkroom import Darkroom, Print, encode
from cua_tui.desktop.camera.lens import POLL, Lens, read_monitors
from cua_tui.desktop.camera.rects import within, without
from cua_tui.desktop.camera.restless import Restless
from cua_tui.desktop.camera.scene import Scene
from cua_tui.desktop.camera.settling import (
    ECHO,
    REPAINT,
    SCREENSHOT,
    SECRET,
    Settling,
    pace_between,
)
from cua_tui.desktop.camera.shot import Shot
from cua_tui.desktop.camera.signs import is_activity
from cua_tui.desktop.camera.targets import Targets
from cua_tui.desktop.camera.watch import Watch

_REMEMBERED = 4
_HEAD_START = 0.07
_BLACK = "The screen came out all black; run `cua-tui doctor` to check the permission to capture."


class Camera:
    def __init__(self, scene: Callable[[], Scene], cancelled: Callable[[], bool]) -> None:
        self._lens, self._darkroom = Lens(scene, cancelled), Darkroom()
        self._restless, self._targets = Restless(), Targets()
        self._watch: Watch | None = None
        self._pictures: dict[str, Image.Image] = {}
        self._print: Print | None = None
        self._uncovered: list[Rect] = []
        self._uncovered_at = self._next_idle = 0.0
        self._sampled: tuple[Shot, Sequence[Rect]] | None = None

    def monitors(self) -> list[Rect]:
        return read_monitors()[0]

    def primary(self) -> Rect:
        return read_monitors()[1]

    def idle(self, overlay: Sequence[Rect] = ()) -> None:
        start = self._lens.now()
        if start < self._next_idle:
            return
        try:
            shot = self._lens.look()
        except CuaError:
            return
        if self._sampled:
            earlier, old_overlay = self._sampled
            self._restless.learn(without(shot.changes_since(earlier), [*overlay, *old_overlay]))
        self._sampled = shot, overlay
        self._next_idle = max(self._next_idle, start - 3) + (self._lens.now() - start) / 0.015

    def uncovered(self, rects: Sequence[Rect]) -> None:
        self._uncovered += rects
        self._uncovered_at = self._lens.now()

    def before_input(self, aim: Aim) -> None:
        self._watch = Watch(aim, self._clear_look(reuse=True), self._restless.moving())
        self._targets.note(aim)
        self._sampled = None

    def after_input(self, aim: Aim) -> None:
        self._lens.latest = None
        if watch := self._watch:
            watch.input_ended(self._lens.now(), self._lens.look() if watch.is_gradual else None)

    def settle(self, next_aim: Aim) -> None:
        if watch := self._watch:
            pace = pace_between(watch.aim.action, next_aim.action)
            while watch.shot.time < watch.settling.due(pace):
                self._lens.pause()
                watch.see(self._clear_look())
                if pace != ECHO and watch.entered_field():
                    pace = ECHO

    def changed_area(self) -> Rect | None:
        if not (watch := self._watch):
            return None
        while watch.shot.time < watch.settling.due(SECRET):
            self._lens.pause()
            watch.see(self._clear_look())
        return watch.changed_area()

    def capture(self) -> tuple[Frame, bytes]:
        shot, job = self._clear_look(), None
        while watch := self._watch:
            previous = watch.shot
            if watch.see(shot) or shot.masks != previous.masks:
                job = None
            due = watch.settling.due(SCREENSHOT)
            if shot.time >= due:
                break
            if job is None and due - shot.time <= _HEAD_START:
                job = self._darkroom.develop(shot)
            self._lens.pause(due - self._lens.now())
            shot = self._clear_look()
        if shot.black:
            raise CuaError(_BLACK)
        self._print = made = self._finish(job or self._darkroom.develop(shot))
        self._watch = None
        self._remember(made.digest, made.picture)
        scene = shot.scene
        frame = Frame(
            image=made.digest,
            size=shot.frame_size,
            area=scene.area,
            windows=scene.windows,
            focus=scene.focus,
        )
        return frame, made.png

    def remembers(self, frame: Frame) -> bool:
        return frame.image in self._pictures

    def changed(self, aims: Sequence[Aim], png: bytes | None) -> int | None:
        shot = self._clear_look()
        for position, aim in enumerate(aims):
            if png and not self.remembers(aim.frame):
                self._remember(aim.frame.image, Image.open(BytesIO(png)).convert("RGB"))
            seen = self._pictures.get(aim.frame.image)
            if seen is None or (shot.area, shot.frame_size) != (aim.frame.area, aim.frame.size):
                return position
            for rect, point in self._targets.spots(aim):
                if not same_target(seen.crop(rect.box), shot.picture(rect), point):
                    return position
        return None

    def crops(self, aim: Aim) -> list[tuple[Rect, bytes]]:
        shot = self._clear_look(reuse=True)
        if (shot.area, shot.frame_size) != (aim.frame.area, aim.frame.size):
            return []
        return [(rect, encode(shot.picture(rect))) for rect, _ in self._targets.spots(aim)]

    def _finish(self, job: Future[Print]) -> Print:
        while not wait([job], POLL).done:
            self._lens.pause(0)
        return job.result()

    def _remember(self, digest: str, picture: Image.Image) -> None:
        self._pictures.pop(digest, None)
        self._pictures[digest] = picture
        if len(self._pictures) > _REMEMBERED:
            del self._pictures[next(iter(self._pictures))]

    def _clear_look(self, *, reuse: bool = False) -> Shot:
        if not self._uncovered:
            return (reuse and self._lens.recent()) or self._lens.look()
        shot, settling = self._lens.look(), Settling(self._uncovered_at)
        while shot.time < settling.due(REPAINT):
            if self._print and not within(shot.changes_since(self._print.shot), self._uncovered):
                break
            self._lens.pause()
            previous, shot = shot, self._lens.look()
            if is_activity(within(shot.changes_since(previous), self._uncovered)):
                settling.saw_change(shot.time, large=False)
        self._uncovered = []
        return shot
