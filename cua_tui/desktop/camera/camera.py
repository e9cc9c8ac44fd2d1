"""The desktop process's eyes. Every method is called from one thread."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from io import BytesIO

from PIL import Image

from cua_tui.core.desktop import Aim
from cua_tui.core.errors import CuaError
from cua_tui.core.screen import Frame, Rect, Size
from cua_tui.desktop.camera import settling
from cua_tui.desktop.camera.comparing import Comparer, Seen
from cua_tui.desktop.camera.darkroom import Darkroom, Print, encode
from cua_tui.desktop.camera.lens import POLL, Lens, read_monitors
from cua_tui.desktop.camera.rects import mapped, without
from cua_tui.desktop.camera.repaint import Repaint
from cua_tui.desktop.camera.restless import Restless
from cua_tui.desktop.camera.scene import Scene
from cua_tui.desktop.camera.shot import Shot
from cua_tui.desktop.camera.targets import Targets, is_click
from cua_tui.desktop.camera.watch import Watch

_REMEMBERED_FRAMES = 4
_IDLE_SHARE = 0.012
_IDLE_SAVED_UP = 5.0
"""Seconds of share that each frame brings, so that a new screen is learnt quickly."""
_LEAST_REST = 0.5
"""Or the samples that a fast machine keeps would span too few ticks of a clock."""
_SHORTEST_SAMPLE = 0.07
"""Longer than a frame of any video."""
_ENCODING_HEAD_START = 0.07
_BLACK = "The screen came out all black; run `cua-tui doctor` to check the permission to capture."


class Camera:
    def __init__(
        self,
        scene: Callable[[], Scene],
        cancelled: Callable[[], bool],
        make_lens: Callable[[Callable[[], Scene], Callable[[], bool]], Lens] = Lens,
    ) -> None:
        """A method that waits raises Cancelled once `cancelled()` is true."""
        self._lens, self._darkroom = make_lens(scene, cancelled), Darkroom()
        self._restless, self._targets = Restless(), Targets()
        self._repaint = Repaint(self._lens, self._restless)
        self._comparer = Comparer(self._lens, self._repaint, self._restless)
        self._watch: Watch | None = None
        self._seen: dict[str, Seen] = {}
        self._unwitnessed: Seen | None = None
        self._sampled: tuple[Shot, Sequence[Rect]] | None = None
        self._next_sample = 0.0

    def monitors(self) -> list[Rect]:
        return read_monitors()[0]

    def primary(self) -> Rect:
        return read_monitors()[1]

    def idle(self, overlay: Sequence[Rect] = ()) -> None:
        """Learn what moves by itself. It may be called often, and keeps to its share of a core."""
        start, used = self._lens.now(), self._lens.cpu_time()
        if start < self._next_sample:
            return
        try:
            self._sample(self._repaint.glance(), tuple(overlay))
        except CuaError:
            self._sampled = None  # The next look that matters will report it.
        rest = max((self._lens.cpu_time() - used) / _IDLE_SHARE, _LEAST_REST)
        self._next_sample = max(self._next_sample, start - _IDLE_SAVED_UP) + rest

    def uncovered(self, rects: Sequence[Rect]) -> None:
        """Something of ours has just left these places, so the next look awaits their repaint."""
        self._repaint.expect(rects)

    def before_input(self, aim: Aim) -> None:
        self._watch = Watch(aim, self._repaint.recent_look(), self._restless.moving)
        self._targets.note(aim)
        self._sampled = self._unwitnessed = None

    def after_input(self, aim: Aim) -> None:
        self._lens.latest = None
        if self._watch:
            self._watch.input_ended(self._lens.now())

    def settle(self, next_aim: Aim) -> None:
        """Wait until the screen is ready for a further action."""
        if watch := self._watch:
            pace = settling.pace_between(watch.aim.action, next_aim.action)
            while not watch.is_settled(pace):
                self._follow(watch)
                if pace != settling.ECHO and watch.entered_field():
                    pace = settling.ECHO

    def changed_area(self) -> Rect | None:
        """The part of the desktop that the latest input has changed, with a margin."""
        if not (watch := self._watch):
            return None
        while not watch.is_settled(settling.SECRET):
            self._follow(watch)
        return watch.changed_area()

    def capture(self) -> tuple[Frame, bytes]:
        shot, job = self._settled()
        if shot.black and _shows_a_window(shot.scene):
            raise CuaError(_BLACK)
        job = job or self._darkroom.develop(shot)
        while not wait([job], POLL).done:
            self._lens.pause(0)
        made, scene = job.result(), shot.scene
        self._watch, self._repaint.clean, self._sampled = None, shot, (shot, ())
        self._next_sample = self._lens.now() - _IDLE_SAVED_UP
        self._unwitnessed = self._remember(made.digest, made.picture)
        frame = Frame(
            image=made.digest,
            size=shot.frame_size,
            area=scene.area,
            windows=scene.windows,
            focus=scene.focus,
        )
        return frame, made.png

    def glimpse(self, area: Rect, size: Size, part: Rect) -> bytes | None:
        """A part of the screen, scaled as it would be in a frame of some other area."""
        shot, whole = self._repaint.look(), Rect(0, 0, *size)
        place = mapped(part, whole, area)
        if part.overlap(whole) != part or place.overlap(shot.area) != place:
            return None
        return encode(shot.reframed(area, size).picture(part))

    def remembers(self, frame: Frame) -> bool:
        return frame.image in self._seen

    def changed(self, aims: Sequence[Aim], png: bytes | None) -> int | None:
        """The position of the first aim whose target differs. `png` is a forgotten frame's."""
        shot = self._repaint.look()
        self._sample(shot, ())
        for position, aim in enumerate(aims):
            if png and not self.remembers(aim.frame):
                self._remember(aim.frame.image, Image.open(BytesIO(png)).convert("RGB"))
            seen = self._seen.get(aim.frame.image)
            if seen is None or not shot.fits(aim.frame):
                return position
            if aim.action.needs_focus and any(map(is_click, aims[:position])):
                continue
            if not all(self._comparer.holds(seen, shot, s) for s in self._targets.spots(aim)):
                return position
        return None

    def crops(self, aim: Aim) -> list[tuple[Rect, bytes]]:
        """PNGs of the target as it is now, each with its place in the aim's frame."""
        shot = self._repaint.recent_look()
        spots = self._targets.spots(aim) if shot.fits(aim.frame) else []
        return [(spot.rect, encode(shot.picture(spot.rect))) for spot in spots]

    def _sample(self, shot: Shot, overlay: Sequence[Rect]) -> None:
        if self._sampled:
            earlier, old_overlay = self._sampled
            if shot.time - earlier.time < _SHORTEST_SAMPLE:
                return
            self._restless.learn(without(shot.changes_since(earlier), {*overlay, *old_overlay}))
        self._sampled = shot, overlay
        if self._unwitnessed:
            for seen in self._seen.values():
                seen.witness = shot if seen is self._unwitnessed else None
            self._unwitnessed = None

    def _follow(self, watch: Watch) -> None:
        if watch.has_looked:
            self._lens.pause()
        watch.see(self._repaint.look())

    def _settled(self) -> tuple[Shot, Future[Print] | None]:
        """With the encoding of a shot that shows the same, if one was begun during the wait."""
        shot, job, pace = self._repaint.look(), None, settling.SCREENSHOT
        while watch := self._watch:
            if watch.see(shot) and job:
                job.cancel()
                job = None
            # Watching until the encoding ends is free, and is longer when the machine is slow.
            if watch.is_overdue(pace) or (watch.is_settled(pace) and (job is None or job.done())):
                break
            due = watch.due(pace)
            if job is None and due - shot.time <= _ENCODING_HEAD_START:
                job = self._darkroom.develop(shot)
            if job and watch.is_settled(pace):
                self._lens.pause(0)
                if wait([job], POLL).done:
                    break
            else:
                self._lens.pause(due - self._lens.now())
            shot = self._repaint.look()
        return shot, job

    def _remember(self, digest: str, picture: Image.Image) -> Seen:
        self._seen.pop(digest, None)
        self._seen[digest] = Seen(picture)
        if len(self._seen) > _REMEMBERED_FRAMES:
            del self._seen[next(iter(self._seen))]
        return self._seen[digest]


def _shows_a_window(scene: Scene) -> bool:
    """An empty desktop may really be black."""
    return any(w.kind != "shell" and w.rect.overlap(scene.area) for w in scene.windows)
