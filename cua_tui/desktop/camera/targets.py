"""Which parts of a frame show an action's target."""

from typing import NamedTuple

from cua_tui.core.desktop import Aim
from cua_tui.core.likeness import SURROUNDINGS
from cua_tui.core.screen import Point, Rect, Size, Window
from cua_tui.desktop.camera.rects import mapped

_MIDDLE_OF_WINDOW = Size(480, 240)


class Spot(NamedTuple):
    rect: Rect
    """In frame pixels."""
    point: Point | None
    """Relative to `rect`. None for keys."""


class Targets:
    def __init__(self) -> None:
        self._last_click: tuple[Window, Point] | None = None

    def note(self, aim: Aim) -> None:
        if aim.window and aim.action.points and not aim.action.only_looks:
            x, y = aim.frame.to_desktop(aim.action.points[-1])
            if aim.window.kind != "popup":
                corner = aim.window.rect
                self._last_click = aim.window, Point(x - corner.left, y - corner.top)

    def spots(self, aim: Aim) -> list[Spot]:
        whole = Rect(0, 0, *aim.frame.size)
        window = aim.window and mapped(aim.window.rect, aim.frame.area, whole).overlap(whole)
        if not aim.action.points:
            rect = self._where_keys_go(aim, window or whole)
            return [Spot(rect, None)] if rect else []
        spots = []
        for point in dict.fromkeys((aim.action.points[0], aim.action.points[-1])):
            # A drag may end in another window.
            bounds = window if window and window.contains(point) else whole
            if rect := _centred(point, SURROUNDINGS).overlap(bounds):
                spots.append(Spot(rect, Point(point.x - rect.left, point.y - rect.top)))
        return spots

    def _where_keys_go(self, aim: Aim, bounds: Rect) -> Rect | None:
        if self._last_click and aim.window and aim.window.id == self._last_click[0].id:
            (x, y), corner = self._last_click[1], aim.window.rect
            click = aim.frame.from_desktop(Point(corner.left + x, corner.top + y))
            if bounds.contains(click):
                return _centred(click, Size(320, 64)).overlap(bounds)
        middle = Point(bounds.left + bounds.width // 2, bounds.top + bounds.height // 2)
        return _centred(middle, _MIDDLE_OF_WINDOW).overlap(bounds)


def _centred(point: Point, size: Size) -> Rect:
    return Rect(point.x - size.width // 2, point.y - size.height // 2, *size)
