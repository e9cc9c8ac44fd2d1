"""`cua-tui doctor`."""

import shutil
import textwrap
from itertools import chain

import click

from cua_tui.cli.flags import profile_flag
from cua_tui.core.text import visible

_COLOURS = {"ok": "green", "note": "yellow", "failed": "red", "skipped": None}
_VERDICT_WIDTH, _SUBJECT_WIDTH = 9, 19


@click.command()
@click.option(
    "--input",
    "with_input",
    is_flag=True,
    help="Also open a window, and prove typing, clicking and scrolling in it.",
)
@profile_flag
def doctor(with_input: bool, profile: str | None) -> None:
    """Check this machine, and say how to fix what is not ready.

    It sends no request. It exits with 1 if something that a session needs has failed.
    """
    from cua_tui import config
    from cua_tui.desktop.doctor import examine
    from cua_tui.desktop.doctor.checks import examine_desktop, examine_surroundings
    from cua_tui.model import credentials

    settings = config.load()
    chosen = settings.profile(profile)
    failed = False
    for finding in chain(
        examine_desktop(settings.desktop, with_input=with_input),
        examine_surroundings(),
        [examine("Credentials", lambda: credentials.describe(chosen))],
    ):
        failed |= finding.verdict == "failed"
        verdict = click.style(finding.verdict.ljust(_VERDICT_WIDTH), fg=_COLOURS[finding.verdict])
        click.echo(verdict + finding.subject.ljust(_SUBJECT_WIDTH) + _wrapped(finding.detail))
    if failed:
        raise SystemExit(1)


def _wrapped(detail: str) -> str:
    indent = _VERDICT_WIDTH + _SUBJECT_WIDTH
    width = max(shutil.get_terminal_size().columns - indent, 30)
    lines = textwrap.wrap(visible(detail), width, break_on_hyphens=False, break_long_words=False)
    return f"\n{' ' * indent}".join(lines)
