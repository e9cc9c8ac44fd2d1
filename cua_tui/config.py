"""The user's configuration file. No other is read, so a checked-out folder cannot loosen it."""

import dataclasses
import difflib
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, get_args, get_origin, get_type_hints

from cua_tui import paths
from cua_tui.core.actions import DESKTOP_ACTIONS
from cua_tui.core.errors import CuaError
from cua_tui.core.policy import Rule
from cua_tui.desktop.settings import DesktopSettings
from cua_tui.model.settings import Profile
from cua_tui.tools.settings import ShellSettings

_RULE_ACTIONS = (*DESKTOP_ACTIONS, "command", "function")


@dataclass(frozen=True, kw_only=True)
class Config:
    profiles: dict[str, Profile] = field(default_factory=dict)
    desktop: DesktopSettings = field(default_factory=DesktopSettings)
    shell: ShellSettings = field(default_factory=ShellSettings)
    rules: tuple[Rule, ...] = ()
    hold_images: bool = False

    def profile(self, name: str | None = None) -> Profile:
        """The named profile. With no name, the one called "default" or else the built-in one."""
        if name is None:
            return self.profiles.get("default", Profile())
        if name not in self.profiles:
            hint = _nearest(name, list(self.profiles))
            raise CuaError(f"{paths.config_file()} has no [profiles.{name}]; {hint}")
        return self.profiles[name]


def load() -> Config:
    path = paths.config_file()
    try:
        return _parse(tomllib.loads(path.read_text("utf-8-sig")))
    except FileNotFoundError:
        return Config()
    except UnicodeDecodeError:
        raise CuaError(f"{path} is not UTF-8; save it as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError, CuaError) as error:
        raise CuaError(f"{path}: {error}") from None


def _parse(table: dict[str, Any]) -> Config:
    from pydantic import TypeAdapter, ValidationError  # Most starts have no file to check.

    try:
        config = TypeAdapter(Config).validate_python(table, extra="forbid")
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        if problem["type"] == "unexpected_keyword_argument":
            *parents, key = problem["loc"]
            hint = _nearest(str(key), _keys_under(parents))
            raise CuaError(f"{where} is not a setting; {hint}") from None
        raise CuaError(f"{where}: {problem['msg']}.") from None
    for rule in config.rules:
        # A misspelt action would make a deny rule silently match nothing.
        for action in rule.actions:
            if action not in _RULE_ACTIONS:
                raise CuaError(f"{action} is not an action; {_nearest(action, _RULE_ACTIONS)}")
    return config


def _keys_under(parents: Sequence[str | int]) -> list[str]:
    kind: Any = Config
    for step in parents:
        if dataclasses.is_dataclass(kind):
            kind = get_type_hints(kind)[str(step)]
        else:
            kind = get_args(kind)[get_origin(kind) is dict]
    return [known.name for known in dataclasses.fields(kind)]


def _nearest(word: str, known: Sequence[str]) -> str:
    nearest = difflib.get_close_matches(word, known, n=1, cutoff=0)
    return f"the nearest is {nearest[0]}." if nearest else "add it first."
