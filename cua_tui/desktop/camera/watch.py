"""Following the screen's answer to one action."""

from collections.abc import Sequence

from cua_tui.core.actions import Click, Drag, Type
from cua_tui.core.desktop import Aim
from cua_tui.core.screen import Rect
from cua_tui.desktop.camera.rects import grown, hull, without
from cua_tui.desktop.camera.restless import follow
from cua_tui.desktop.camera.settling import Pace, Settling
from cua_tui.desktop.camera.shot import Shot
from cua_tui.desktop.camera.signs import caret_appeared, is_activity, is_large

SECRET_MARGIN = 24


class Watch:
    def __init__(self, aim: Aim, before: Shot, moving: Sequence[Rect]) -> None:
        self.aim, self._moving = aim, moving
        self._shot = self._before = self._baseline = before
        self._settling = Settling(before.time)

    @property
    def has_looked(self) -> bool:
        return self._shot is not self._before

    def input_ended(self, time: float) -> None:
        self._settling = Settling(time)

    def see(self, shot: Shot) -> bool:
        """Returns whether a picture of the shot before is now out of date."""
        if not self.has_looked and isinstance(self.aim.action, Type | Drag):
            # The screen changed all through the input, which says nothing of the answer to its end.
            self._baseline = shot
        previous, self._shot = self._shot, shot
        changes = shot.changes_since(previous)
        self._moving = follow(self._moving, changes)
        active = is_activity(without(changes, self._moving)) or _layout(shot) != _layout(previous)
        if active:
            self._settling.saw_change(shot.time, large=is_large(self._baseline, shot, self._moving))
        return active or shot.masks != previous.masks

    def is_overdue(self, pace: Pace) -> bool:
        return self._shot.time >= self._settling.start + pace.cap

    def due(self, pace: Pace) -> float:
        return self._settling.due(pace)

    def is_settled(self, pace: Pace) -> bool:
        return self._shot.time >= self.due(pace)

    def entered_field(self) -> bool:
        action = self.aim.action
        if not isinstance(action, Click):
            return False
        return caret_appeared(self._before, self._shot, self.aim.frame.to_desktop(action.points[0]))

    def changed_area(self) -> Rect | None:
        """In the receiving application, whose suggestions may repeat the text in a popup."""
        changes = self._shot.changes_since(self._before)
        if receiver := self.aim.window:
            windows = self._shot.scene.windows
            own = [w.rect for w in windows if w.id == receiver.id or w.is_dialog_of(receiver)]
            changes = [strip for strip in changes if not own or any(map(strip.overlap, own))]
        return grown(hull(changes), SECRET_MARGIN) if changes else None


def _layout(shot: Shot) -> list[tuple[int, Rect]]:
    windows = shot.scene.windows
    return [(w.id, w.rect) for w in windows if not w.guard and w.rect.overlap(shot.area)]
