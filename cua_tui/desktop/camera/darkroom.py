"""Turning shots into frames, on other threads so that the screen can be watched meanwhile."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO

from PIL import Image

from cua_tui.core.screen import Rect
from cua_tui.desktop.camera.shot import Shot


@dataclass(frozen=True)
class Print:
    picture: Image.Image
    png: bytes
    digest: str


def encode(picture: Image.Image) -> bytes:
    file = BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


class Darkroom:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2, "darkroom")

    def develop(self, shot: Shot) -> Future[Print]:
        return self._threads.submit(_develop, shot)


def _develop(shot: Shot) -> Print:
    picture = shot.picture(Rect(0, 0, *shot.frame_size))
    png = encode(picture)
    return Print(picture, png, sha256(png).hexdigest())
