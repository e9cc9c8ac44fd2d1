"""Following the screen's answer to one action."""

from collections.abc import Sequence

from cua_tui.core.actions import Click, Drag, Type
from cua_tui.core.desktop import Aim
from cua_tui.core.screen import Rect
from cua_tui.desktop.camera.rects import grown, hull, without
from cua_tui.desktop.camera.settling import Settling
from cua_tui.desktop.camera.shot import Shot
from cua_tui.desktop.camera.signs import caret_appeared, is_activity, is_large

SECRET_MARGIN = 24


class Watch:
    def __init__(self, aim: Aim, before: Shot, moving: Sequence[Rect]) -> None:
        self.aim, self.shot, self.settling = aim, before, Settling(before.time)
        self._before = self._baseline = before
        self._moving = moving

    @property
    def is_gradual(self) -> bool:
        """Whether the screen changes all through the input, which says nothing of its end."""
        return isinstance(self.aim.action, Type | Drag)

    def input_ended(self, time: float, shot: Shot | None) -> None:
        self.settling = Settling(time)
        if shot:
            if is_activity(without(shot.changes_since(self.shot), self._moving)):
                self.settling.saw_change(shot.time, large=False)
            self.shot = self._baseline = shot

    def see(self, shot: Shot) -> bool:
        """Returns whether the application has done anything since the shot before."""
        previous, self.shot = self.shot, shot
        changes = without(shot.changes_since(previous), self._moving)
        if active := is_activity(changes) or _layout(shot) != _layout(previous):
            self.settling.saw_change(shot.time, large=is_large(self._baseline, shot, self._moving))
        return active

    def entered_field(self) -> bool:
        action = self.aim.action
        if not isinstance(action, Click):
            return False
        return caret_appeared(self._before, self.shot, self.aim.frame.to_desktop(action.points[0]))

    def changed_area(self) -> Rect | None:
        """In the receiving application, whose suggestions may repeat the text outside its window."""
        changes = self.shot.changes_since(self._before)
        if receiver := self.aim.window:
            windows = self.shot.scene.windows
            own = [w.rect for w in windows if w.id == receiver.id or w.is_dialog_of(receiver)]
            changes = [strip for strip in changes if not own or any(map(strip.overlap, own))]
        return grown(hull(changes), SECRET_MARGIN) if changes else None


def _layout(shot: Shot) -> list[tuple[int, Rect]]:
    windows = shot.scene.windows
    return [(w.id, w.rect) for w in windows if not w.guard and w.rect.overlap(shot.area)]
