"""A part of the screen, scaled as it would be in a frame of some other area."""

from dataclasses import replace

from cua_tui.core.screen import Rect, Size
from cua_tui.desktop.camera.darkroom import encode
from cua_tui.desktop.camera.rects import mapped
from cua_tui.desktop.camera.shot import Shot


def glimpse(shot: Shot, area: Rect, size: Size, part: Rect) -> bytes | None:
    whole = Rect(0, 0, *size)
    place = mapped(part, whole, area)
    if part.overlap(whole) != part or place.overlap(shot.area) != place:
        return None
    pixels = shot.view.crop(shot.to_pixels(area).box)
    scene = replace(shot.scene, area=area)
    moved = Shot(bytearray(pixels.tobytes()), Size(*pixels.size), scene, (), shot.time)
    moved.frame_size = size
    return encode(moved.picture(part))
