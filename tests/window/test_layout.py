"""The layout is a pure function, so these need no office: any text, at any width, stays inside the panel."""

import itertools
import unicodedata
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calc_agent.model.commands import Conversation
from calc_agent.model.settings import Settings
from calc_agent.model.transcript import Card, CellChange, Change, Turn
from calc_agent.panel.completion import completions
from calc_agent.panel.layout.display import BODY, Target, Text
from calc_agent.panel.layout.scene import lay_out
from calc_agent.panel.layout.selection import everything, selected_text
from calc_agent.panel.layout.transcript import Transcript
from calc_agent.panel.layout.wrapping import Run, wrap
from calc_agent.panel.state import Anchor, Chat, Draft, View
from rig.turns import STATES, answered

AS_GIVEN = SimpleNamespace(addresses=str, entry=str)


def measure(text, font):
    return font.size * sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.58 for letter in text)


def scene_of(turns, width=300, height=4000, view=None, measure=measure):
    chat, view = Chat(AS_GIVEN, turns=turns, settings=Settings()), view or View()
    chat.conversation = Conversation("1", kind="temporary")
    chat.undone = {change.step: False for turn in turns for change in turn.changes}
    return lay_out(chat, view, Transcript(chat, view, measure, width), height, 15)


@pytest.mark.parametrize("width", [220, 300, 450, 1200])
@pytest.mark.parametrize("state", STATES)
def test_nothing_is_clipped_and_no_text_covers_another(state, width):
    folds = {(0, key) for key in ("steps", "code 1", "changes", "made 0", "card 0")}
    draft = Draft("", "'A very long name of a sheet, as people give them'!A1:G10001", ["a"] * 12, ["/a/" + "b" * 99])
    draft.unseen = "Another very long name of a sheet, as people give them"
    scene = scene_of(STATES[state], width, view=View(draft, toggled=folds))
    assert [item for item in scene.items if item.rect.x < 0 or item.rect.right > width + 0.1] == []
    for kind in (Text, Target):
        rects = [item.rect.grown(-0.5) for item in scene.items if isinstance(item, kind)]
        assert not any(one.meets(other) for one, other in itertools.combinations(rects, 2))


@settings(max_examples=200)
@given(st.lists(st.text("ab -/。表\n", max_size=60), max_size=4), st.integers(14, 200))
def test_wrapping_loses_nothing_and_fits(texts, width):
    lines = wrap([Run(text, BODY, "ink") for text in texts], width + 13, measure)
    joined = ["".join(run.text for run in line.runs) for line in lines]
    assert "".join("\n" * line.fresh + text for line, text in zip(lines, joined, strict=True))[1:] == "".join(texts)
    assert all(measure(text.rstrip(), BODY) <= width + 13.01 for text in joined)


def test_a_chip_keeps_the_range_of_a_sheet_with_a_long_name():
    scene = scene_of([], view=View(Draft(selection="'Quarterly revenue by region and product line'.A1:C9")))
    assert [item for item in scene.items if isinstance(item, Text) and item.text.endswith("….A1:C9")]


@pytest.mark.parametrize("values", [("", "=SUMIF(C:C,A2,G:G)/B9"), ("=SUMIF(C:C,A2,G:G)/B9", "7")])
def test_on_a_card_a_short_value_leaves_its_room_to_a_long_one(values):
    card = Card("edit", [Change("Write", cells=[CellChange("B2", *values)])])
    texts = {item.text for item in scene_of([Turn("Go", card=card)]).items if isinstance(item, Text)}
    assert "=SUMIF(C:C,A2,G:G)/B9" in texts and "Show in full" not in texts


def test_what_belongs_to_an_item_of_a_list_stands_under_its_text():
    scene = scene_of([answered("How?", "- Sort\n\n  Then sum\n\nDone")])
    left = {item.text: item.rect.x for item in scene.items if isinstance(item, Text)}
    assert left["Sort"] == left["Then sum"] > left["Done"]


def test_a_card_shows_the_spaces_that_an_edit_removes():
    assert {"east·", "East"} <= {item.text for item in scene_of(STATES["card"]).items if isinstance(item, Text)}


def test_a_long_conversation_lays_out_only_what_is_in_sight():
    measured = set()

    def counting(text, font):
        measured.add(text.strip())
        return measure(text, font)

    scene_of([answered(f"q{n}", f"a{n}") for n in range(1000)], height=700, measure=counting)
    assert "a999" in measured and "a990" not in measured


def test_scrolling_down_comes_back_to_following_the_end():
    transcript = Transcript(Chat(AS_GIVEN, turns=[answered(f"q{n}", "a") for n in range(30)]), View(), measure, 300)
    up = transcript.scrolled(None, -1000, 500)
    assert transcript.scrolled(up, 999, 500) is not None
    assert transcript.scrolled(up, 1000, 500) is None
    assert transcript.scrolled(up, -99_999, 500) == Anchor(0, 0)


def test_a_welcome_that_does_not_fit_starts_at_its_top_and_follows_the_scroll_bar():
    assert scene_of([], height=300).placed[0].top == 0
    assert scene_of([], height=300, view=View(anchor=Anchor(0, 40))).placed[0].top == -40
    transcript = Transcript(Chat(AS_GIVEN), View(), measure, 300)
    assert transcript.scrolled(None, 9999, 150) == transcript.end(150)
    assert transcript.scrolled(transcript.end(150), -9999, 150) is None


def test_a_copy_has_the_authors_line_breaks_and_not_the_panels():
    sentence = "A sentence that is much too long for one line of a narrow panel."
    code = "for row in rows:\n    total += row\n\nprint(total)"
    chat = Chat(AS_GIVEN, turns=[answered("Why?", f"{sentence}\n\n- one\n\n```\n{code}\n```")])
    transcript = Transcript(chat, View(), measure, 200)
    assert selected_text(transcript, everything(transcript)) == f"Why?\n{sentence}\n• one\n{code}"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("the su", ["Supplier"]), ("use SU", ["Supplier", "SUM("]), ("=su", ["Supplier", "SUM("]), ("s", []), ("su ", [])],
)
def test_functions_are_offered_only_for_capitals_or_in_a_formula(typed, offered):
    assert completions(typed, ["Supplier", "Region", "SUM("]) == offered
