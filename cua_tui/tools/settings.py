"""The `[shell]` table of the configuration."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class ShellSettings:
    network: bool = False
    """Whether sandboxed commands may reach the public internet, through a proxy."""
    unsandboxed: bool = False
    """Run local commands with all the operator's rights, and say so on every prompt."""
    container: str | None = None
    """The id of a hosted container to use in place of an automatic one."""
    memory_limit: Literal["1g", "4g", "16g", "64g"] | None = None
    allowed_domains: tuple[str, ...] = ()
    """What a hosted container may reach. With none, its network is off."""
