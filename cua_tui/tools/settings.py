"""The `[shell]` table of the configuration."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class ShellSettings:
    network: bool = False
    """Whether local commands may use the network."""
    unsandboxed: bool = False
    container: str | None = None
    """The id of a hosted container to use in place of an automatic one."""
    memory_limit: Literal["1g", "4g", "16g", "64g"] | None = None
    allowed_domains: tuple[str, ...] = ()
