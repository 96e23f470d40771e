"""Specialists, each a text file: a line on what it is for, a line `Words: a, b`, and then its guidance."""

import re
from dataclasses import dataclass
from pathlib import Path

from .messages import Prompt, Said

_BUILT_IN = Path(__file__).parent / "prompts" / "specialists"
_GENERAL = "data"


@dataclass(frozen=True)
class Specialist:
    name: str
    purpose: str
    words: list[str]
    guidance: str

    def score(self, text: str) -> int:
        """A word may go on, as "budgets" does. One of up to three Latin letters, such as "irr", may not."""
        patterns = (rf"(?<![a-z]){re.escape(word)}" + ("(?![a-z])" if len(word) < 4 else "") for word in self.words)
        return sum(bool(re.search(pattern, text.casefold())) for pattern in patterns)


def load(folder: Path) -> list[Specialist]:
    """The user's own come first, and one with a built-in's name replaces it."""
    found: dict[str, Specialist] = {}
    for path in [*sorted(folder.glob("specialists/*")), *sorted(_BUILT_IN.iterdir())]:
        if path.suffix.lower() in (".md", ".txt") and path.is_file():
            found.setdefault(path.stem.casefold(), _read(path))
    return list(found.values())


def _read(path: Path) -> Specialist:
    """Without a line of words, the file's name is its word."""
    name = path.stem.casefold()
    purpose, _, rest = path.read_text(encoding="utf-8-sig", errors="replace").strip().partition("\n")
    if listed := re.match(r"\s*words:(.*)", rest, re.I):
        words = [word.strip() for word in listed[1].casefold().split(",") if word.strip()]
        return Specialist(name, purpose, words, rest[listed.end() :].strip())
    return Specialist(name, purpose, [name], rest.strip())


def named(specialists: list[Specialist], reply: str) -> Specialist | None:
    """The one that a routing model names. "tax_us" holds "tax" too."""
    found = [specialist for specialist in specialists if specialist.name in reply.casefold()]
    return max(found, key=lambda specialist: len(specialist.name), default=None)


def choose(specialists: list[Specialist], questions: list[str]) -> Specialist:
    """By the words of the newest of the last three questions that has any."""
    for question in reversed(questions[-3:]):
        best = max(specialists, key=lambda specialist: specialist.score(question))
        if best.score(question):
            return best
    return next(specialist for specialist in specialists if specialist.name == _GENERAL)


def routing_prompt(specialists: list[Specialist], questions: list[str]) -> Prompt:
    """For a small model that picks instead. It sees the recent questions and nothing of the workbook."""
    choices = "\n".join(f"{specialist.name}: {specialist.purpose}" for specialist in specialists)
    task = f"Reply with only the name of the specialist who should take the last request.\n{choices}"
    return Prompt(task, [Said("user", "\n".join(questions[-3:]))])
