"""`calc-agent ask`: one request. The answer goes to standard output, and the steps to standard error."""

import argparse
import json
import os
import sys
from dataclasses import replace
from pathlib import Path

from ..agent.answering import Answer, Models
from ..agent.direct import direct_answer
from ..agent.exchanges import Exchange
from ..agent.job import Audience
from ..agent.preferences import Preferences
from ..model.commands import Ask
from ..model.errors import Refusal
from ..model.transcript import Card, Step, Turn, Usage, Verdict
from .workbook import Workbook

_NO_PROVIDER = (
    "No model is set up. Add a provider in the panel's settings, or set CALC_AGENT_MODEL, "
    "with OPENAI_BASE_URL and OPENAI_API_KEY."
)


def _note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class _Terminal(Audience):
    unasked = False
    _mid_line = False

    def text(self, piece: str) -> None:
        print(piece, end="", flush=True)
        self._mid_line = not piece.endswith("\n")

    def spent(self, usage: Usage | None) -> None:
        if self._mid_line:
            self.text("\n")

    def step(self, number: int, step: Step) -> None:
        if step.state in ("done", "failed"):
            _note(f"{number + 1}. {step.label}" + (f": {step.error}" if step.error else ""))

    async def approve(self, card: Card) -> Verdict:
        if card.kind == "consent":
            return Verdict("reject", "on the command line this needs the option --allow")
        if not sys.stdin.isatty():
            self.unasked = True
            return await super().approve(card)
        for change in card.changes:
            cells = (f"  {cell.address}: {cell.before!r} -> {cell.after!r}" for cell in change.cells[:10])
            _note("\n".join(filter(None, [change.title, change.detail, change.loss, change.code, *cells])))
        _note("Go ahead? [y]es, [a]ll in this answer, [n]o")
        choice = sys.stdin.readline().strip().lower()[:1]
        return Verdict("apply" if choice == "y" else "all" if choice == "a" else "reject")


def _panel_folder() -> Path:
    """Where the panel keeps its settings, in LibreOffice's usual profile."""
    if sys.platform == "win32":
        office = Path(os.environ["APPDATA"], "LibreOffice")
    elif sys.platform == "darwin":
        office = Path.home() / "Library" / "Application Support" / "LibreOffice"
    else:
        office = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "libreoffice")
    return office / "4" / "user" / "calc-agent"


async def _converse(answer: Answer) -> None:
    try:
        if not await answer.run():
            raise Refusal(f"The agent did not finish in {answer.job.settings.steps} steps. Nothing was saved.")
    finally:
        characters = sum(len(json.dumps(request, ensure_ascii=False)) for request in answer.sent)
        _note(f"Round trips: {len(answer.sent)}. Characters sent: {characters}.")


async def run(workbook: Workbook, options: argparse.Namespace) -> None:
    preferences, terminal = Preferences(_panel_folder()), _Terminal()
    stored = preferences.settings()
    if stored.review and options.output:
        raise Refusal("Review only is set in the panel's settings. Turn it off there, or leave out --output.")
    settings = replace(stored, review=not options.output, preset="full" if options.yes else stored.preset)
    job = await workbook.job(settings, terminal)
    ask, provider = Ask(job.book, options.request, options.sheets), settings.provider(settings.selected)
    if not options.output:
        _note("Read-only, because no --output was given.")
    if not provider:
        answer = await direct_answer(job, ask)
        if answer is None:
            raise Refusal(_NO_PROVIDER)
        _note("Computed directly, without a model.")
        print(answer)
    else:
        await _converse(Answer(job, Models(preferences), provider, Exchange(ask, Turn(ask.question))))
    if terminal.unasked:
        raise Refusal("A step needed approval, and there is no terminal to ask on. Nothing was saved. Pass --yes.")
    await workbook.save(job)
    if options.output:
        _note(f"Saved {options.output}.")
