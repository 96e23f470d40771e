"""A question with its answer, for the person and for the model, and the history that they add up to."""

import json
from dataclasses import dataclass, field, replace

from ..model.codec import decode, dumps
from ..model.commands import Ask
from ..model.transcript import Turn
from .messages import Said
from .prompting import size

_UNKNOWN = "The answer was interrupted here, so this call may or may not have been carried out. Check before you go on."


@dataclass
class Exchange:
    """The model could see `sheets` in it, and not `unchosen`. `notes` are the standing texts that its question had."""

    ask: Ask
    turn: Turn
    workbook: str = ""
    sheets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    said: list[Said] = field(default_factory=list)
    unchosen: list[str] = field(default_factory=list)

    def may_show(self, chosen: list[str], unchosen: list[str]) -> bool:
        """Whether it can tell of no sheet that is unchosen now. The second test holds past a rename."""
        return set(self.sheets) <= set(chosen) or set(unchosen) <= set(self.unchosen)

    def kept(self) -> str:
        """As JSON, without what only the panel's picture needs."""
        return dumps(replace(self, turn=replace(self.turn, blocks=[], card=None)))

    @staticmethod
    def from_kept(body: str) -> Exchange:
        return decode(Exchange, json.loads(body))

    def close_calls(self) -> None:
        """After a crash, calls may be left without results."""
        if self.said:
            self.said += [Said("tool", _UNKNOWN, call_id=call.id) for call in self.said[-1].calls]


@dataclass(frozen=True)
class Past:
    """`intact` if the model still has every earlier map, so that the next one need only say what changed."""

    said: list[Said]
    notes: list[str]
    intact: bool


def recall(exchanges: list[Exchange], chosen: list[str], unchosen: list[str], room: int) -> Past:
    """What the model may be reminded of, in about `room` characters."""
    spoken = [exchange for exchange in exchanges if exchange.said]
    visible = [exchange for exchange in spoken if exchange.may_show(chosen, unchosen)]
    whole = [said for exchange in visible for said in exchange.said]
    if size(whole) <= room:
        return Past(whole, [note for exchange in visible for note in exchange.notes], len(visible) == len(spoken) > 0)
    # The first question often holds the goal, so it stays when those after it must go.
    first, *later = [_gist(exchange) for exchange in visible]
    kept: list[Said] = []
    while later and size(first + later[-1] + kept) <= room:
        kept = later.pop() + kept
    gap = [Said("user", f"[{len(later)} exchanges are left out here.]"), Said("assistant", "Noted.")] if later else []
    return Past(first + gap + kept, [], False)


def _gist(exchange: Exchange) -> list[Said]:
    done = "; ".join(change.title for change in exchange.turn.changes[:20])
    # The turn also shows what was said before a Retry with fewer sheets, which the model may no longer see.
    answer = "\n\n".join(said.text for said in exchange.said if said.role == "assistant" and said.text)
    answer = answer[-2000:] + (f"\n[Edits made: {done}]" if done else "")
    return [Said("user", exchange.ask.question), Said("assistant", answer or "[No answer.]")]
