"""What the user can set. Keys are kept apart, and never travel back to the office."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Dict, List, Literal, Optional
from urllib.parse import urlsplit

from . import limits

ENVIRONMENT = "CALC_AGENT_MODEL"
"""The variable that forms a provider, and the name of that provider, which is never stored."""

Preset = Literal["paranoid", "guarded", "cautious", "open", "full"]
Ruling = Literal["allow", "ask", "deny"]
Mode = Literal["ask", "edit", "agent"]


@dataclass(frozen=True)
class Provider:
    """`name` is unique among the user's providers. `context` is the model's window in tokens, or 0 if unknown."""

    name: str
    endpoint: str
    model: str = ""
    models: List[str] = field(default_factory=list)
    effort: str = ""
    context: int = 0
    has_key: bool = False

    def has_valid_endpoint(self) -> bool:
        with suppress(ValueError):  # Also for a port that is none.
            address = urlsplit(self.endpoint)
            is_web = address.scheme in ("http", "https") and bool(address.hostname) and address.port != 0
            return is_web and self.endpoint.isprintable()
        return False


@dataclass(frozen=True)
class Settings:
    """`selected` names a provider. `router` names the one whose model picks a specialist, if any does."""

    providers: List[Provider] = field(default_factory=list)
    selected: str = ""
    router: str = ""
    preset: Preset = "cautious"
    review: bool = False
    overrides: Dict[str, Ruling] = field(default_factory=dict)
    instructions: str = ""
    steps: int = limits.STEPS
    chart_summaries: bool = True

    def provider(self, name: str) -> Optional[Provider]:
        """None also for one that has no model yet."""
        return next((each for each in self.providers if each.name == name and each.model), None)
