import pytest

from tests.desktop.x11.rig import connected
from tests.support.xdisplay import XDisplay


@pytest.fixture(scope="module")
def shared():
    """One display for a whole module."""
    with XDisplay("1280x900") as display:
        yield display


@pytest.fixture
def platform(shared):
    with connected(shared) as platform:
        yield platform


@pytest.fixture
def layout(shared):
    """Sets the keyboard layout, and puts the US one back afterwards."""

    def choose(name, *options):
        shared.run("setxkbmap", "-layout", name, "-variant", "", "-option", "", *options)
        assert name in shared.run("setxkbmap", "-query")

    yield choose
    choose("us")
