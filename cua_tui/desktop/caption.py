"""The words on the real screen: a line for each action, its warnings, and the keys that apply."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw

from cua_tui.core.screen import Point, Rect, Window
from cua_tui.desktop import lettering
from cua_tui.desktop.chords import Chords
from cua_tui.desktop.markers import ACCENT, INK, PAPER, scale_for
from cua_tui.desktop.messages import Item, Offer

_LATER, _HINT, _WARNING = "#c4cad6", "#9ecbff", "#ffd166"
_TEXT_SIZE = 17
_WIDEST = 1400
_LONGEST_TEXT = 400
_ROOM_FOR_WINDOW = 14
"""In ems: an action must leave this much of its line for the name of its window."""


@dataclass(frozen=True)
class Caption:
    lines: tuple[tuple[str, str], ...]
    """Text and colour."""
    size: int
    through: int | None
    """The last action that is shown whole, as are all before it. None if the first is not."""

    def draw(self) -> Image.Image:
        size, pitch = self.size, round(self.size * 1.5)
        widest = max(lettering.width(text, size) for text, _ in self.lines)
        image = Image.new("RGBA", (round(widest) + 2 * size, pitch * len(self.lines) + size), INK)
        draw = ImageDraw.Draw(image)
        draw.rectangle((0, 0, image.width - 1, image.height - 1), outline=ACCENT, width=2)
        for row, (text, colour) in enumerate(self.lines):
            x, baseline = float(size), size // 2 + row * pitch + round(size * 1.1)
            for part, font in lettering.runs(text, size) or ():
                draw.text((x, baseline), part, colour, font, anchor="ls")
                x += font.getlength(part)
        return image


def compose(offer: Offer, chords: Chords, area: Rect, *, menu_open: bool = False) -> Caption:
    scale = scale_for(area)
    size = round(_TEXT_SIZE * scale)
    room = min(area.width, _WIDEST * scale) - 3 * size
    lines: list[tuple[str, str]] = []
    through = named = None
    for item in offer.items if offer.rest_approvable else offer.items[:1]:
        first = not lines
        text, whole = _action_line(item, None if item.window == named else item.window, size, room)
        named = item.window or named
        lines.append((text, PAPER if first else _LATER))
        for warning in (f"! {warning}" for warning in offer.warnings if first):
            whole &= _fits(warning, size, room)
            lines.append((lettering.approximately(warning, size, room), _WARNING))
        if not whole or not offer.approvable:
            break
        through = item.index
    if offer.note:
        lines.append((lettering.approximately(offer.note, size, room), _WARNING))
    if menu_open and through is not None:
        note = "The focus stays here, so that the menu stays open."
        lines.append((lettering.approximately(note, size, room), _LATER))
    lines += [(hint, _HINT) for hint in _wrapped(_hints(offer, chords, through), size, room)]
    return Caption(tuple(lines), size, through)


def place(
    size: tuple[int, int], area: Rect, targets: Sequence[Rect], rest: Sequence[Rect]
) -> Point:
    """A spot at the edge of the area that covers no target, and little of the `rest`."""
    width, height = size
    across = max(area.width - width, 0)
    inset = min(area.height // 16, max(area.height - height, 0))
    spots = [
        Rect(area.left + left, top, width, height)
        for left in (across // 2, across // 16, across - across // 16)
        for top in (area.bottom - height - inset, area.top + inset)
    ]

    def covered(spot: Rect, rects: Sequence[Rect]) -> int:
        return sum(part.width * part.height for rect in rects if (part := spot.overlap(rect)))

    best = min(spots, key=lambda spot: (covered(spot, targets), covered(spot, rest)))
    return Point(best.left, best.top)


def _fits(text: str, size: int, room: float) -> bool:
    return len(text) <= _LONGEST_TEXT and lettering.width(text, size) <= room


def _action_line(item: Item, window: Window | None, size: int, room: float) -> tuple[str, bool]:
    """The line, and whether it has the whole action. `window` is the one to name, if any."""
    action = f"{item.index + 1}  {item.text}"
    if not _fits(action, size, room - (_ROOM_FOR_WINDOW * size if window else 0)):
        return lettering.approximately(action, size, room), False
    if window is None:
        return action, True
    action += "   in "
    left = min(room - lettering.width(action, size), 32 * size)
    return action + lettering.approximately(window.describe(), size, left), True


def _hints(offer: Offer, chords: Chords, through: int | None) -> list[str]:
    terminal = f"{chords.terminal.describe()}: terminal"
    if through is None:
        clipped = offer.items and offer.approvable
        return [*(["Not shown whole here."] if clipped else []), "Use the terminal.", terminal]
    first = offer.items[0].index
    rest = [f"{chords.rest.describe()}: approve {first + 1} to {through + 1}"]
    return [f"{chords.approve.describe()}: approve", *(rest if through > first else []), terminal]


def _wrapped(phrases: Sequence[str], size: int, room: float) -> list[str]:
    lines = [phrases[0]]
    for phrase in phrases[1:]:
        if lettering.width(joined := f"{lines[-1]}     {phrase}", size) <= room:
            lines[-1] = joined
        else:
            lines.append(phrase)
    return lines
