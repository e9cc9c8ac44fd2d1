"""From the release of the approving key to the next request, in every scene, beside the peers."""

import statistics
from io import BytesIO

from PIL import Image

from benchmarks import trials
from benchmarks.desk import Desk
from benchmarks.figures import heading, median, row, worst
from benchmarks.peers import PEERS, peer

SCENES = {
    "instant": "Repaint at once",
    "caret": "Repaint, with a blinking caret",
    "transition": "A 250 ms transition",
    "delayed": "Content after 300 ms",
    "spinner": "A spinner for 900 ms, then content",
    "animation": "Repaint, with an unrelated animation",
    "scroll": "Smooth scrolling",
    "typing": "Typing 24 characters",
    "nothing": "A click that changes nothing",
    "video": "Repaint, with a video playing",
    "dialog": "A GTK file dialog opens",
}
KEYS = ("y", "chord")
RUNS, HEADLINE_RUNS, GPTME_RUNS = 5, 20, 3
_PHASES = {
    "action_started": "Focus return and target check",
    "action_finished": "Journal sync and input",
    "painted": "The page handles it",
    "call_answered": "Painting, quiet period and encoding",
    "arrived": "Journal and request",
}


def main():
    with Desk() as desk:
        found = {key: _ours(desk, key) for key in KEYS}
        for name in PEERS:
            with peer(name, desk.x) as act:
                trials.by_peer(desk, act, "instant")
                runs = range(GPTME_RUNS if name == "gptme" else RUNS)
                found[name] = {s: [trials.by_peer(desk, act, s) for _ in runs] for s in SCENES}
    heading("Scene: median ms (fresh frames)", *found, "After the last change: median, worst")
    for scene, words in SCENES.items():
        ours = [trial for key in KEYS for trial in found[key][scene]]
        waits = [trial.ended - trial.finished for trial in ours if trial.finished]
        wait = f"{median(waits)}, {worst(waits)}" if waits else ""
        row(words, *(_cell(results[scene]) for results in found.values()), wait)
    row("A spinner that never ends", *(median([found[k]["endless"][0].seconds]) for k in KEYS))
    _phases({key: found[key]["instant"] for key in KEYS})
    _sizes([found["y"][scene][0].png for scene in SCENES])


def large_screen():
    """The first scene at 1080p and at 4K."""
    found = {}
    for name, density in (("1080p", 1), ("4K", 2)):
        with Desk(density) as desk, desk.session() as (tui, model):
            runs = [trials.by_product(desk, tui, model, "instant", "y") for _ in range(11)]
            found[name] = runs[1:]
    _phases(found)


def _ours(desk, key):
    with desk.session() as (tui, model):
        counts = dict.fromkeys(SCENES, RUNS) | {"instant": HEADLINE_RUNS, "endless": 1}
        return {
            scene: [trials.by_product(desk, tui, model, scene, key) for _ in range(count)]
            for scene, count in counts.items()
        }


def _cell(runs):
    return f"{median([t.seconds for t in runs])} ({sum(t.fresh for t in runs)}/{len(runs)})"


def _phases(found):
    heading("Phase of the first scene: median ms", *found)
    for number, words in enumerate(_PHASES.values()):
        row(words, *(median([_spans(trial)[number] for trial in runs]) for runs in found.values()))
    row("Whole step (fresh frames)", *map(_cell, found.values()))
    row("Slowest step", *(worst([trial.seconds for trial in runs]) for runs in found.values()))


def _spans(trial):
    times = trial.journal | {"painted": trial.finished, "arrived": trial.ended}
    ends = [times[name] for name in _PHASES]
    return [end - start for start, end in zip([trial.began, *ends], ends, strict=False)]


def _sizes(pngs):
    def against_default(png):
        Image.open(BytesIO(png)).save(usual := BytesIO(), "PNG")
        return len(png) / usual.tell()

    ratios, size = list(map(against_default, pngs)), statistics.median(map(len, pngs))
    print(f"\nA frame is {size / 1e3:.0f} kB: {min(ratios):.2f} to {max(ratios):.2f} of Pillow's.")
