import pytest

from cua_tui.desktop import concealment, engine, hands, presence, sending, terminal, watch
from tests.desktop.engine.pretend import Clock, Desk


@pytest.fixture
def desk(monkeypatch):
    """A pretend desktop on a pretend clock. Arrange it, then call `start`."""
    clock = Clock()
    for module in (concealment, engine, hands, presence, sending, terminal, watch):
        monkeypatch.setattr(module, "time", clock)
    return Desk(clock)
