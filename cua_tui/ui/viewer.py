"""Opening a picture in the system's viewer."""

import subprocess
import sys
import tempfile
from functools import cache

from PIL import Image

from cua_tui.core.environment import without_credentials
from cua_tui.core.errors import CuaError

_OPENER = {"darwin": "open", "win32": "explorer"}.get(sys.platform, "xdg-open")


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    """Readable by its owner alone, and removed at exit."""
    return tempfile.TemporaryDirectory(prefix="cua-tui-", ignore_cleanup_errors=True)


def open_picture(image: Image.Image) -> None:
    """It blocks for a moment, to see whether a viewer starts."""
    try:
        with tempfile.NamedTemporaryFile(suffix=".png", dir=_folder().name, delete=False) as file:
            image.save(file, "PNG", compress_level=1)
        viewer = subprocess.Popen(
            [_OPENER, file.name],
            env=without_credentials(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        failed = viewer.wait(1) and _OPENER != "explorer"  # It exits with 1 on success.
    except subprocess.TimeoutExpired:
        return
    except OSError as error:
        raise CuaError(f"The picture could not go to {_OPENER}: {error.strerror}.") from None
    if failed:
        raise CuaError(f"{_OPENER} found no viewer; set a default application for PNG files.")
