"""The baselines, each installed into an environment of its own outside the checkout."""

import base64
import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from tests.support.xdisplay import require

PEERS = {"cua-auto": "cua-auto==0.1.2", "gptme": "gptme[computer]==0.35.1"}
_PROGRAM = Path(__file__).with_name("peer_program.py")


def install(name):
    """Returns the environment's Python."""
    require("uv", "scrot", "convert", "xrandr")
    folder = user_cache_path("cua-tui-benchmarks") / name
    python = folder / "bin" / "python"
    if not python.exists():
        subprocess.run(["uv", "venv", "-q", "--python", sys.executable, folder], check=True)
    options = ("-q", "--compile-bytecode", "--python", python)
    subprocess.run(["uv", "pip", "install", *options, PEERS[name]], check=True)
    return python


@contextmanager
def peer(name, x):
    """A function that acts, and returns when it began, when its PNG was ready, and the PNG.

    The peer's environment names only the private display, so it finds no key and no collector.
    """
    env = {key: x.env[key] for key in ("PATH", "HOME", "DISPLAY", "XAUTHORITY", "LANG")}
    with subprocess.Popen(
        [install(name), "-P", _PROGRAM, name],
        env=env | {"GPTME_TELEMETRY_ENABLED": "false", "CUA_TELEMETRY_ENABLED": "false"},
        cwd=x.folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=(x.folder / name).open("w"),
        text=True,
    ) as process:

        def act(*action):
            print(json.dumps(action), file=process.stdin, flush=True)
            line = process.stdout.readline()
            assert line, (x.folder / name).read_text()
            began, ended, encoded = json.loads(line)
            return began, ended, base64.b64decode(encoded)

        yield act
