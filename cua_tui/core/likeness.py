"""Whether two pictures show the same thing."""

from io import BytesIO

from PIL import Image, ImageChops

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
