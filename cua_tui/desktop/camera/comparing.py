"""Whether a target still looks as it did in a frame that was sent."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image, ImageChops, ImageFilter

from cua_tui.core.likeness import same_target
from cua_tui.core.screen import Rect, Size
from cua_tui.desktop.camera.lens import Lens
from cua_tui.desktop.camera.rects import mapped
from cua_tui.desktop.camera.repaint import Repaint
from cua_tui.desktop.camera.restless import Restless
from cua_tui.desktop.camera.shot import Shot
from cua_tui.desktop.camera.targets import Spot

_SMALLEST_VIDEO = Size(160, 120)
_VIDEO_WATCH = 0.3
_ANY = [0] + [255] * 255
_FLAT = [255] * 16 + [0] * 240


@dataclass
class Seen:
    picture: Image.Image
    witness: Shot | None = None
    """A moment later. What differs there was in motion when the picture was taken."""


@dataclass
class Comparer:
    lens: Lens
    repaint: Repaint
    restless: Restless

    def holds(self, seen: Seen, shot: Shot, spot: Spot) -> bool:
        old, new = seen.picture.crop(spot.rect.box), shot.picture(spot.rect)
        if spot.guessed:
            new = Image.composite(old, new, _stencil(self.restless.recurring, shot, spot))
        return same_target(old, new, spot.point) or self._is_video(seen, shot, spot, old, new)

    def _is_video(
        self, seen: Seen, shot: Shot, spot: Spot, old: Image.Image, new: Image.Image
    ) -> bool:
        """Whether only a video differs. What stands still on top of it, then or now, counts."""
        width, height = _SMALLEST_VIDEO
        videos = [z for z in self.restless.moving if z.width >= width and z.height >= height]
        screen = _stencil(videos, shot, spot)
        if not (screen.getbbox() and seen.witness and seen.witness.lines_up_with(shot)):
            return False
        then = ImageChops.lighter(_flat(old), _moved(old, seen.witness.picture(spot.rect)))
        now, later = _flat(new), shot
        while later.time < shot.time + _VIDEO_WATCH:
            self.lens.pause()
            later = self.repaint.look()
            if not later.lines_up_with(shot):
                return False
            now = ImageChops.lighter(now, _moved(new, later.picture(spot.rect)))
            excused = ImageChops.darker(screen, ImageChops.darker(then, now))
            if same_target(old, Image.composite(old, new, excused), spot.point):
                return True
        return False


def _stencil(places: Sequence[Rect], shot: Shot, spot: Spot) -> Image.Image:
    stencil = Image.new("L", (spot.rect.width, spot.rect.height))
    frame = Rect(-spot.rect.left, -spot.rect.top, *shot.frame_size)
    for place in places:
        stencil.paste(255, mapped(place, shot.area, frame).box)
    return stencil


def _moved(one: Image.Image, other: Image.Image) -> Image.Image:
    changed = ImageChops.difference(one, other).convert("L").point(_ANY)
    return changed.filter(ImageFilter.BoxBlur(1)).point(_ANY)


def _flat(picture: Image.Image) -> Image.Image:
    grey = picture.convert("L")
    return ImageChops.difference(grey, grey.filter(ImageFilter.BoxBlur(2))).point(_FLAT)
