"""Random transactions, each with a real failing call at every position, and then without one.

CALC_AGENT_TEST_MESSAGES sets the number of random messages for each kind of target, CALC_AGENT_TEST_SEED the first.
"""

import os
import random

import pytest

from rig.book import assert_same
from rig.random_edits import FAILING, attachments, random_call
from rig.workbooks import busy, charted, empty, filled, filtered, protected

FIRST = int(os.environ.get("CALC_AGENT_TEST_SEED", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("CALC_AGENT_TEST_MESSAGES", "3")))


def state(book):
    return book.undo_titles(), book.document.UndoManager.isRedoPossible(), book.document.isModified()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("target", [empty, filled, filtered, protected, busy])
def test_a_message_is_all_or_nothing(book, target, seed, tmp_path):
    chance = random.Random(f"{target.__name__} {seed}")
    calls = [random_call(chance) for _ in range(chance.randint(1, 4))]
    book.begin(attachments=attachments(tmp_path))
    target(book)
    if target is not empty and chance.random() < 0.3:  # Something to update, and an earlier step on the stack.
        charted(book)
    book.document.setModified(False)
    before, untouched = book.snapshot(), state(book)
    for position in range(len(calls) + 1):
        message = [*calls[:position], chance.choice(FAILING), *calls[position:]]
        assert not any(outcome.ok for outcome in book.send(*message))
        assert_same(before, book.snapshot(), f"the failure of {message[: position + 1]}")
        assert state(book) == untouched, message
    outcomes = book.send(*calls)
    assert not [outcome.text for outcome in outcomes if "LibreOffice reported" in outcome.text], calls
    if book.undo_titles() != untouched[0]:
        after = book.snapshot()
        book.undo()
        assert_same(before, book.snapshot(), f"undoing {calls}")
        book.redo()
        assert_same(after, book.snapshot(), f"redoing {calls}")
    else:
        assert_same(before, book.snapshot(), f"{calls}, which left no undo step")
