"""Colour for shell commands. It only adds styles, so the text is always the command itself."""

from functools import lru_cache

from rich.text import Text

_LONGEST = 10_000
_STYLES = {"Keyword": "accent", "Name": "accent", "Literal": "good", "Operator": "warn"}
_STYLES["Punctuation"] = _STYLES["Operator"]


@lru_cache(maxsize=64)
def highlighted(command: str) -> Text:
    from pygments.lexers.shell import BashLexer  # type: ignore[import-untyped]

    text = Text(command)
    for start, kind, value in BashLexer().get_tokens_unprocessed(command[:_LONGEST]):
        if style := _STYLES.get(kind[0] if kind else ""):
            text.stylize(style, start, start + len(value))
    return text
