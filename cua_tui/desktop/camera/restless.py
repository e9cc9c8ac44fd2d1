"""Learning which parts of the screen move by themselves."""

from collections import deque
from collections.abc import Sequence

from cua_tui.core.screen import Rect
from cua_tui.desktop.camera.rects import clusters, grown, within

_SAMPLES = 12
_REPEATS = 3
_REACH = 64
_MARGIN = 16


class Restless:
    def __init__(self) -> None:
        self._samples: deque[list[Rect]] = deque(maxlen=_SAMPLES)
        self.recurring: list[Rect] = []
        """Where something has changed several times lately, as a clock does."""
        self.moving: list[Rect] = []
        """Those that changed in each of the latest samples, as an animation or a video does."""

    def learn(self, changes: Sequence[Rect]) -> None:
        """Add what changed between two looks that had no input of ours between them."""
        self._samples.append(clusters(changes, _MARGIN))
        repeated = (
            place
            for sample in self._samples
            for place in sample
            if sum(_has_like(other, place) for other in self._samples) >= _REPEATS
        )
        self.recurring = [grown(zone, _MARGIN) for zone in clusters(repeated, _REACH)]
        latest = list(self._samples)[-_REPEATS:]
        self.moving = [
            zone for zone in self.recurring if all(within(sample, [zone]) for sample in latest)
        ]


def _has_like(sample: list[Rect], place: Rect) -> bool:
    """Size matters, or a page that loaded once around a video would count as part of it."""
    reach, least = grown(place, _REACH), place.width * place.height / 4
    return any(other.width * other.height >= least and other.overlap(reach) for other in sample)
