"""Whether two pictures show the same thing."""

from io import BytesIO

from PIL import Image, ImageChops

from cua_tui.core.screen import Point, Size

SURROUNDINGS = Size(640, 96)
_CARET_AND_CLOCK_SHARE = 0.0005


def same_screen(first: bytes | None, second: bytes | None) -> bool:
    """Whether two screenshots differ by no more than a caret or a clock. A lost one may."""
    if first is None or second is None:
        return True
    one, other = (Image.open(BytesIO(png)).convert("L") for png in (first, second))
    if one.size != other.size:
        return False
    changed = sum(ImageChops.difference(one, other).histogram()[16:])
    return changed <= one.width * one.height * _CARET_AND_CLOCK_SHARE


def same_target(before: Image.Image, after: Image.Image, point: Point | None) -> bool:
    """Whether two crops of equal size show the same target."""
    changed = ImageChops.difference(before.convert("L"), after.convert("L"))
    box = changed.point(lambda level: 255 * (level > 24)).getbbox()
    return box is None or box[2] - box[0] <= 3
