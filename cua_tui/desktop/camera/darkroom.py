"""Turning shots into frames, on other threads so that the screen can be watched meanwhile."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO

from PIL import Image

from cua_tui.core.screen import Rect
from cua_tui.desktop.camera.shot import Shot

QUICK, THOROUGH = 3, 6
_SAMPLE_ROWS = 4
_SAMPLE_EVERY = 97


@dataclass(frozen=True)
class Print:
    picture: Image.Image
    png: bytes
    digest: str


def encode(picture: Image.Image, level: int = QUICK) -> bytes:
    file = BytesIO()
    picture.save(file, "PNG", compress_level=level)
    return file.getvalue()


class Darkroom:
    def __init__(self) -> None:
        # The second is for when the first is busy with a shot that the screen has since outdated.
        self._threads = ThreadPoolExecutor(2, "darkroom")
        self._helper = ThreadPoolExecutor(1, "darkroom-helper")

    def develop(self, shot: Shot) -> Future[Print]:
        return self._threads.submit(self._develop, shot)

    def _develop(self, shot: Shot) -> Print:
        width, height = shot.frame_size
        half = height // 2
        top = self._helper.submit(shot.picture, Rect(0, 0, width, half or 1))
        picture = Image.new("RGB", shot.frame_size)
        picture.paste(shot.picture(Rect(0, half, width, height - half)), (0, half))
        picture.paste(top.result())
        png = encode(picture, _level_for(picture))
        return Print(picture, png, sha256(png).hexdigest())


def _level_for(picture: Image.Image) -> int:
    """The quick level packs text as well as Pillow's default does, but not smooth gradients."""
    tops = range(0, picture.height, _SAMPLE_EVERY)
    sample = Image.new("RGB", (picture.width, len(tops) * _SAMPLE_ROWS))
    for number, top in enumerate(tops):
        rows = picture.crop((0, top, picture.width, top + _SAMPLE_ROWS))
        sample.paste(rows, (0, number * _SAMPLE_ROWS))
    quick, thorough = (len(encode(sample, level)) for level in (QUICK, THOROUGH))
    return QUICK if quick <= 1.04 * thorough else THOROUGH
