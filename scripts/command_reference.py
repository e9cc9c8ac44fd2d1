"""Write docs/commands.md from the commands' own help."""

from collections.abc import Iterator
from pathlib import Path

import click

from cua_tui.cli import main

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"


def _sections(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
    context = click.Context(command, parent, name, terminal_width=96, **command.context_settings)
    yield f"## {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from _sections(command.get_command(context, child), child, context)


def reference() -> str:
    lead = "# Commands\n\nThis page is generated from `--help`.\n"
    return "\n".join([lead, *_sections(main, "cua-tui", None)])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
