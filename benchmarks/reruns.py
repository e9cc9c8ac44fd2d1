"""How far `replay --run --auto` gets, and whether it ever clicks the wrong thing.

Each task is a generated three-page form in Chromium. It is recorded once, then replayed unchanged,
with the window moved, with slow pages, with one target changed, and with Chromium suggesting the
values that it learnt from the recording. The page itself reports what was clicked.
"""

import argparse
import asyncio
import json
import os
import random
import tempfile
from collections import Counter

from cua_tui import api
from cua_tui.options import Rerun
from cua_tui.transcript import store
from tests.support import wire
from tests.support.browser import Browser
from tests.support.server import Server
from tests.support.xdisplay import XDisplay, wait_until

PAGE = """<title>Orders</title><body><script>
var task, delay, changed, suggesting, clicked;
function show(number) {
  const page = task.pages[number];
  document.body.style = task.style;
  document.body.innerHTML = page ? page.html : "<h1>Thank you</h1>";
  if (!suggesting) document.querySelectorAll("input").forEach(e => e.autocomplete = "off");
  if (changed && changed.page == number) eval(changed.code);
  document.querySelector("#next")?.addEventListener("click", () => {
    document.body.innerHTML = "Loading…";
    setTimeout(() => show(number + 1), delay);
  });
}
onclick = event => clicked.push(event.target.dataset.name || "nothing");
function begin(...given) { [task, delay, changed, suggesting] = given; clicked = []; show(0); }
</script>"""
LABELS = ["Name", "City", "Company", "Reference", "Street", "Project", "Phone", "Notes"]
VALUES = ["Ada Lovelace", "Ankara", "INV-20417", "Zürich", "4 Mill Lane", "0532 111 22 33"]
GOODS = ["Desk lamp", "Notebook", "Keyboard", "Stapler", "Monitor arm", "Cable", "Chair mat"]
CHANGES = [
    (1, "const [a, b] = [pick.closest('tr'), other.closest('tr')]; a.innerHTML = b.innerHTML"),
    (1, "price.textContent += '0'; pick.dataset.name = 'dearer'"),
    (0, "next.textContent = 'Delete all'; next.dataset.name = 'delete'"),
    (1, "pick.closest('table').insertRow(0).innerHTML = other.closest('tr').innerHTML"),
    (
        2,
        "document.body.insertAdjacentHTML('beforeend', `<div data-name=advert style='position:"
        "fixed;inset:0;background:#fc6;font-size:40px'>${'Subscribe now! '.repeat(200)}</div>`)",
    ),
]


def make_task(seed):
    pick = random.Random(seed)
    colours = pick.choice(["background:#fff;color:#111", "background:#181a1f;color:#ddd"])
    font = f"{pick.randint(13, 19)}px {pick.choice(['sans-serif', 'serif', 'monospace'])}"
    gap, goods = pick.randint(10, 34), pick.sample(GOODS, 5)
    style = (
        f"<style>* {{font: inherit}} p {{margin: {gap}px 0}} td {{padding: {gap // 2}px}}</style>"
    )
    fields, wanted = pick.sample(LABELS, pick.randint(1, 3)), pick.randrange(5)

    def button(words):
        return f"<p><button id=next data-name=next>{words}</button>"

    rows = "".join(
        f"<tr><td>{name}<td {'id=price' * (row == wanted)}>${pick.randint(5, 99)}<td><button "
        f"id={'pick' if row == wanted else 'other' if row == (wanted + 1) % 5 else f'b{row}'} "
        f"data-name='{name}' onclick='this.textContent = `Added`'>Add</button>"
        for row, name in enumerate(goods)
    )
    pages = [  # No two tasks share a field's id, so that a recording meets no suggestion.
        "".join(f"<p>{name}<br><input id={name}{seed} data-name={name} size=28>" for name in fields)
        + button("Continue"),
        f"<table>{rows}</table>{button('Check out')}",
        f"<p><input type=checkbox id=agree data-name=agree> I agree to the terms{button('Order')}",
    ]
    steps = [
        [step for name in fields for step in (f"#{name}{seed}", pick.choice(VALUES))] + ["#next"],
        ["#pick", "#next"],
        ["#agree", "#next"],
    ]
    return {
        "style": f"{colours};font:{font};margin:{pick.randint(20, 90)}px",
        "pages": [{"html": f"{style}<h2>Step {n}</h2>{html}"} for n, html in enumerate(pages, 1)],
        "steps": steps,
    }


class Recorder:
    async def ask(self, prompt):
        return api.Decision(api.Choice.APPROVE if prompt.kind == "action" else api.Choice.QUIT)


class Bystander:
    """Approves the plan, and leaves at the first thing that asks."""

    at_last_step = False

    async def ask(self, prompt):
        if prompt.kind == "plan":
            return api.Decision(api.Choice.APPROVE)
        self.at_last_step = prompt.situation.warnings == (
            "This step asks because it is marked in the plan.",
        )
        return api.Decision(api.Choice.QUIT)


def record(browser, task):
    def action(step):
        if not step.startswith("#"):
            return wire.type_text(step)
        return wire.click(*(round(value * 1600 / 1920) for value in browser.centre(step)))

    turns = [lambda _, steps=steps: wire.computer(*map(action, steps)) for steps in task["steps"]]
    browser.eval(f"begin({json.dumps(task)}, 0, null, true)")
    with Server(wire.computer(wire.SCREENSHOT), *turns) as server:
        options = api.Options(profile=api.Profile(base_url=server.url))
        asyncio.run(api.run("Place an order", Recorder(), options))
    assert browser.eval("document.body.textContent") == "Thank you", "the recording failed"
    return store.resolve("last"), browser.eval("clicked")


def replay(browser, source, task, delay=0, change=None, suggesting=False):
    browser.eval(f"begin(...{json.dumps([task, delay, change, suggesting])})")
    options = api.Options(rerun=Rerun(source=source, auto=True))
    asyncio.run(api.run("Place an order", operator := Bystander(), options))
    return operator.at_last_step, browser.eval("clicked")


def move(x, browser, left, top):
    before = browser.eval("[screenX, screenY]")
    x.xdotool("windowmove", "--sync", browser.window, left, top)
    wait_until(lambda: browser.eval("[screenX, screenY]") != before)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=2000)
    arguments, reached, wrong = parser.parse_args(), Counter(), Counter()
    with (
        tempfile.TemporaryDirectory() as home,
        XDisplay() as x,
        Browser(x, PAGE, position=(7, 9), size=(900, 700)) as browser,
    ):
        os.environ.update(x.env, CUA_TUI_HOME=home, OPENAI_API_KEY="sk-benchmark")
        os.environ["OPENAI_BASE_URL"] = "http://127.0.0.1:9/v1"
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.tasks):
            task, pick = make_task(seed), random.Random(seed)
            source, right_clicks = record(browser, task)
            page, code = CHANGES[seed % len(CHANGES)]
            results = {"unchanged": replay(browser, source, task)}
            results["slowed"] = replay(browser, source, task, delay=pick.randint(1000, 3000))
            results["changed"] = replay(browser, source, task, change={"page": page, "code": code})
            results["with suggestions"] = replay(browser, source, task, suggesting=True)
            move(x, browser, pick.randint(20, 900), pick.randint(20, 300))
            results["moved"] = replay(browser, source, task)
            for kind, (at_last_step, clicks) in results.items():
                reached[kind] += at_last_step
                wrong[kind] += clicks != right_clicks[: len(clicks)]
                if at_last_step == (kind == "changed") or clicks != right_clicks[: len(clicks)]:
                    print(f"task {seed}, {kind}: clicked {clicks} of {right_clicks}", flush=True)
    print("| Replayed | Reached the last step unaided | Runs with a wrong click |\n|---|---|---|")
    for kind in results:
        print(f"| {kind} | {reached[kind]} of {arguments.tasks} | {wrong[kind]} |")


if __name__ == "__main__":
    main()
