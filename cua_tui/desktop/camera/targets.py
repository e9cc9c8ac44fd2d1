"""Which parts of a frame show an action's target."""

from typing import NamedTuple

from cua_tui.core.desktop import Aim
from cua_tui.core.likeness import SURROUNDINGS
from cua_tui.core.screen import Point, Rect, Size
from cua_tui.desktop.camera.rects import mapped

AROUND_LAST_CLICK = Size(320, 64)
MIDDLE_OF_WINDOW = Size(480, 240)
_SMEAR = 2
"""The pixels past an edge that scaling mixes it into."""


class Spot(NamedTuple):
    rect: Rect
    """In frame pixels."""
    point: Point | None = None
    """Relative to `rect`. None for keys."""
    guessed: bool = False
    """Nothing shows where in the window the keys will go."""


def is_click(aim: Aim) -> bool:
    return bool(aim.action.points) and not aim.action.only_looks


class Targets:
    def __init__(self) -> None:
        self._last_click: tuple[int, Point] | None = None
        """A window's id, and a point relative to its corner."""

    def note(self, aim: Aim) -> None:
        if is_click(aim) and aim.window and aim.window.kind != "popup":
            (x, y), corner = aim.frame.to_desktop(aim.action.points[-1]), aim.window.rect
            self._last_click = aim.window.id, Point(x - corner.left, y - corner.top)

    def spots(self, aim: Aim) -> list[Spot]:
        whole, points = Rect(0, 0, *aim.frame.size), aim.action.points
        window = mapped(aim.window.rect, aim.frame.area, whole) if aim.window else whole
        body = _below_title_bar(aim, whole) or whole
        if not points:
            return [self._where_keys_go(aim, body)]
        spots = []
        for point in filter(whole.contains, dict.fromkeys((points[0], points[-1]))):
            # A drag may end in another window.
            rect = _around(point, SURROUNDINGS, body if window.contains(point) else whole)
            spots.append(Spot(rect, Point(point.x - rect.left, point.y - rect.top)))
        return spots

    def _where_keys_go(self, aim: Aim, bounds: Rect) -> Spot:
        if self._last_click and aim.window and aim.window.id == self._last_click[0]:
            (x, y), corner = self._last_click[1], aim.window.rect
            click = aim.frame.from_desktop(Point(corner.left + x, corner.top + y))
            if bounds.contains(click):
                return Spot(_around(click, AROUND_LAST_CLICK, bounds))
        middle = Point(bounds.left + bounds.width // 2, bounds.top + bounds.height // 2)
        return Spot(_around(middle, MIDDLE_OF_WINDOW, bounds), guessed=True)


def _below_title_bar(aim: Aim, whole: Rect) -> Rect | None:
    """The bar changes whenever our terminal takes the focus or gives it back."""
    if aim.window is None:
        return None
    body = mapped(aim.window.body, aim.frame.area, whole)
    smear = _SMEAR if aim.window.title_bar else 0
    return body._replace(top=body.top + smear, height=body.height - smear).overlap(whole)


def _around(point: Point, size: Size, bounds: Rect) -> Rect:
    rect = Rect(point.x - size.width // 2, point.y - size.height // 2, *size)
    return rect.overlap(bounds) or bounds
