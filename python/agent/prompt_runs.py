"""A workbook's prompt cells in the engine: each question is one request, with no tools and no conversation."""

import asyncio
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..model import prompts
from ..model.codec import Message
from ..model.errors import Refusal
from ..model.language import _
from ..model.prompts import Progress, Question
from ..model.requests import Begin
from .messages import Prompt, Said
from .permissions import PRESETS
from .session import Engine, Session

if TYPE_CHECKING:
    from .providers.model import Model

log = logging.getLogger(__name__)

_AT_ONCE = 4
_FAILURES_IN_A_ROW = 5
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class PromptRuns:
    def __init__(self, engine: Engine, book: str) -> None:
        self._engine, self._book = engine, book
        self._progress, self._failures_in_a_row = Progress(), 0
        self._work: asyncio.Task[None] | None = None

    async def handle(self, session: Session, command: Message) -> Any:
        if isinstance(command, prompts.IN_SCOPE):
            job, edits = session.idle_job(), isinstance(command, prompts.FreezePrompts | prompts.PlacePrompt)
            await job.request(Begin(self._book, command.sheets, keep_versions=edits))
            return await job.request(command)
        match command:
            case prompts.Propose(text=text):
                return await _answer(await self._model(), text)
            case prompts.RunPrompts(questions=questions):
                model = await self._model()
                if self._progress.state != "running":
                    self._progress, self._failures_in_a_row = Progress(len(questions), state="running"), 0
                    self._work = asyncio.create_task(self._run(model, iter(questions)))
            case prompts.StopPrompts():
                self.stop()
        return self._progress

    def stop(self) -> None:
        if self._work and self._progress.state == "running":
            self._work.cancel()
            self._progress = replace(self._progress, state="stopped")

    async def _model(self) -> Model:
        settings = self._engine.models.preferences.settings()
        if PRESETS[settings.preset]["read"] == "deny":
            raise Refusal(_("The Paranoid preset lets no cell be sent. Choose another in the settings."))
        provider = settings.provider(settings.selected)
        if not provider:
            raise Refusal(_("No provider is set up. Add one in the settings."))
        return await self._engine.models.get(provider)

    async def _run(self, model: Model, questions: Iterator[Question]) -> None:
        await asyncio.gather(*(self._work_through(model, questions) for _worker in range(_AT_ONCE)))
        self._engine.office.request(prompts.StoreAnswers(self._book))  # For cells that were moved meanwhile.
        left = self._progress.total - self._progress.answered - len(self._progress.failures)
        self._progress = replace(self._progress, state="failing" if left else "done")

    async def _work_through(self, model: Model, questions: Iterator[Question]) -> None:
        while self._failures_in_a_row < _FAILURES_IN_A_ROW and (question := next(questions, None)):
            try:
                answers = {question.key: await _answer(model, question.text)}
                stored = self._engine.office.request(prompts.StoreAnswers(self._book, answers, question.cells))
                await asyncio.wrap_future(stored)
            except Exception as error:  # The engine's boundary: the run must end, whatever happened.
                if not isinstance(error, Refusal):
                    log.exception("A prompt failed")
                self._failures_in_a_row += 1
                self._progress.failures[question.key] = str(error)
            else:
                self._failures_in_a_row = 0
                self._progress = replace(self._progress, answered=self._progress.answered + 1)


async def _answer(model: Model, text: str) -> str:
    reply = await model.reply(Prompt(prompts.GUIDANCE, [Said("user", text)]))
    answer = _UNSTORABLE.sub("", reply.said.text).strip()
    if not answer:
        raise Refusal(_("The model gave an empty reply. Retry, or choose another model."))
    if len(answer) > prompts.ANSWER_CHARACTERS:
        message = _("The answer is over {count} characters. Ask for a shorter one.")
        raise Refusal(message.format(count=prompts.ANSWER_CHARACTERS))
    return answer
