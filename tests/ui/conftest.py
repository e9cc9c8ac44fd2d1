import pytest


@pytest.fixture(autouse=True)
def half_cells(monkeypatch):
    """The same pictures whatever terminal the tests run in."""
    from cua_tui.ui import graphics

    monkeypatch.setattr(graphics, "SIXEL", False)
    monkeypatch.setattr(graphics, "KITTY", False)
    monkeypatch.setattr(graphics, "CELL", graphics.CELL._replace(width=10, height=20))
