"""Where and how to reach the model: one `[profiles.NAME]` table of the configuration."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Profile:
    provider: Literal["openai", "azure", "foundry"] = "openai"
    base_url: str | None = None
    model: str = "gpt-6.1-sol"
    agent: str | None = None
    """NAME or NAME:VERSION."""
    state: Literal["chain", "local", "conversation"] = "chain"
    conversation: str | None = None
    """The id of a conversation to join."""
    background: bool = False
    instructions: str | None = None
    reasoning_effort: str | None = None
