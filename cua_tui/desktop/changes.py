"""Whether the windows are still as they were when an action was approved."""

from collections.abc import Sequence

from cua_tui.core.desktop import Aim, Change
from cua_tui.core.screen import Window, describe_window
from cua_tui.desktop.camera.scene import Scene
from cua_tui.desktop.view import find, id_of, window_at


def first_change(aims: Sequence[Aim], scene: Scene) -> Change | None:
    clicked = False
    for position, aim in enumerate(aims):
        if aim.frame.area != scene.area:
            return Change(position, "The screen has changed its size or its place.")
        keys_first = aim.action.needs_focus and not clicked
        if reason := _focus_change(aim, scene) if keys_first else _target_change(aim, scene):
            return Change(position, reason)
        clicked |= bool(aim.action.points) and not aim.action.only_looks
    return None


def is_desktop(window: Window | None) -> bool:
    return window is None or window.kind == "shell"


def focus_holds(aim: Aim, scene: Scene) -> bool:
    """Whether it is where the frame had it, or already where the keys are to go."""
    if id_of(scene.focus) in (id_of(aim.frame.focus), id_of(aim.window)):
        return True
    return is_desktop(scene.focus) and is_desktop(aim.frame.focus)


def _focus_change(aim: Aim, scene: Scene) -> str | None:
    if aim.window and not find(scene.windows, aim.window.id):
        return f"{aim.window.describe()} is no longer on screen."
    if focus_holds(aim, scene):
        return None
    return f"The focus has moved to {describe_window(scene.focus)}."


def _target_change(aim: Aim, scene: Scene) -> str | None:
    for point in aim.action.points:
        place = aim.frame.to_desktop(point)
        then, now = aim.frame.window_at(point), window_at(scene.windows, place)
        if id_of(now) != id_of(then) or (now and now.guard):
            return f"The target is now in {describe_window(now)}, not {describe_window(then)}."
        if now and then and now.rect[:2] != then.rect[:2]:
            return f"{now.describe()} has moved."
        if now and then and now.title != then.title and not now.body.contains(place):
            return f"The title bar is now that of {now.describe()}."
    return None
