"""The manual's examples work."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from cua_tui import config
from cua_tui.cli import main
from scripts.command_reference import PAGE, reference
from tests.support.terminal import PROGRAM

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.M | re.S)
    return sorted(block for text in PAGES.values() for block in pattern.findall(text))


def test_the_command_reference_is_current():
    assert PAGES[PAGE] == reference(), "run python -m scripts.command_reference"


@pytest.mark.parametrize("example", blocks("toml"), ids=lambda block: block.split()[0])
def test_settings_load(home, example):
    home.mkdir()
    (home / "config.toml").write_text(example, "utf-8")
    assert config.load() != config.Config()


@pytest.mark.parametrize("line", re.findall(r"^cua-tui (.*)", "".join(blocks("sh")), re.M))
def test_commands_name_real_options(line):
    command, words = main, shlex.split(line, comments=True)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        command = command.get_command(None, words.pop(0))
    known = {name for parameter in command.params for name in parameter.opts}
    assert {word for word in words if word.startswith("-")} <= known


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            path = (page.parent / target).resolve() if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
                slugs = [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
                assert anchor in slugs, (page.name, target, anchor)


def test_the_api_example_books_the_train():
    example = re.search(r"```python\n(.*?)```", PAGES[ROOT / "docs/api.md"], re.S)[1]
    answers = "yes\n" * 7 + "no\n" + "yes\n" * 2
    result = subprocess.run(
        [sys.executable, "-c", example], input=answers, capture_output=True, text=True, check=True
    )
    assert result.stdout.endswith("finished Your seat on the 09:40 is booked.\n")


def test_completion_offers_options():
    asked = {"_CUA_TUI_COMPLETE": "bash_complete", "COMP_WORDS": "cua-tui run --st"}
    offered = subprocess.check_output([PROGRAM], env=os.environ | asked | {"COMP_CWORD": "2"})
    assert offered.decode().split() == ["plain,--state", "plain,--step"]


def test_help_loads_nothing_heavy():
    code = (
        "import sys; from cua_tui.cli import main; main(['--help'], standalone_mode=False);"
        "print({'textual', 'openai', 'PIL', 'pydantic', 'keyring', 'asyncio'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).splitlines()[-1] == b"set()"
