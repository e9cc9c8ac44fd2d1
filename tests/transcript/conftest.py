import json

import pytest

from cua_tui.transcript import opening


@pytest.fixture
def opened(tmp_path):
    """Open bytes, text or a JSON value as a file from elsewhere."""

    def read(content):
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        path = tmp_path / "theirs.dat"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return opening.read(str(path))

    return read
