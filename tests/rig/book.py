"""A workbook in a test: set it up and look at it through plain UNO, and call tools on it as a model would."""

import asyncio
import difflib
import tempfile
from pathlib import Path

from calc_agent.agent.batch import Batch
from calc_agent.agent.job import Job
from calc_agent.agent.messages import Call
from calc_agent.model.addresses import find_area
from calc_agent.model.requests import Begin
from calc_agent.model.settings import Settings
from rig.office import properties
from rig.snapshot import snapshot


class Book:
    def __init__(self, office, document):
        self.office, self.document = office, document
        self.begin()

    def begin(self, sheets=None, **job):
        """Start an answer, with Full control unless `settings` is given."""
        job.setdefault("settings", Settings(preset="full"))
        self.job = Job(self.office.peer, self.document.RuntimeUID, **job)
        self.request(Begin(self.job.book, sheets))

    def request(self, request):
        return self.office.peer.request(request).result(timeout=240)

    # Plain UNO

    def sheet(self, name=""):
        """The first sheet, or the named one, which is added if it is missing."""
        sheets = self.document.Sheets
        if name and not sheets.hasByName(name):
            sheets.insertNewByName(name, sheets.Count)
        return sheets.getByName(name) if name else sheets.getByIndex(0)

    def cells(self, address):
        area = find_area(address)
        return self.sheet(area.sheet).getCellRangeByPosition(area.left, area.top, area.right, area.bottom)

    def cell(self, address):
        return self.cells(address).getCellByPosition(0, 0)

    def given(self, corner, rows):
        """Numbers, text, None for empty, and formulas in Calc's API syntax, such as `=SUM($Sheet2.A1;B2)`."""
        cells = self.cells(str(find_area(corner).part(0, 0, len(rows), len(rows[0]))))
        constants = [["" if v is None or str(v).startswith("=") else v for v in row] for row in rows]
        cells.setDataArray([[v if isinstance(v, str) else float(v) for v in row] for row in constants])
        for top, row in enumerate(rows):
            for left, value in enumerate(row):
                if str(value).startswith("="):
                    cells.getCellByPosition(left, top).setFormula(value)

    def values(self, address):
        """As `getDataArray` gives them: "" for empty, None for an error, serial numbers for dates."""
        return [list(row) for row in self.cells(address).getDataArray()]

    def formulas(self, address):
        return [list(row) for row in self.cells(address).getFormulaArray()]

    def undo_titles(self):
        return list(self.document.UndoManager.getAllUndoActionTitles())

    def undo(self):
        self.document.CurrentController.Frame.activate()  # Calc undoes changes to sheets in the active view.
        self.document.UndoManager.undo()
        self.idle()

    def redo(self):
        self.document.CurrentController.Frame.activate()
        self.document.UndoManager.redo()
        self.idle()

    def idle(self):
        """Some repairs follow an undo or redo."""
        self.office.service("com.sun.star.awt.Toolkit").processEventsToIdle()

    def do(self, command, selection="", **arguments):
        """As the user: select a range and use a menu command, such as `InsertRowsBefore`."""
        controller = self.document.CurrentController
        controller.Frame.activate()
        if selection:
            controller.select(self.cells(selection))
        dispatcher = self.office.service("com.sun.star.frame.DispatchHelper")
        dispatcher.executeDispatch(controller.Frame, f".uno:{command}", "", 0, properties(**arguments))

    def snapshot(self):
        return snapshot(self.document)

    def reopened(self, suffix):
        """The workbook after saving it as "ods" or "xlsx". The caller closes it."""
        with tempfile.TemporaryDirectory() as folder:
            url = (Path(folder) / f"book.{suffix}").as_uri()
            self.document.storeToURL(
                url, properties(FilterName={"ods": "calc8", "xlsx": "Calc MS Excel 2007 XML"}[suffix])
            )
            return Book(self.office, self.office.open(url))

    def close(self):
        self.document.close(True)

    # As a model

    def send(self, *calls):
        """One message of (tool, arguments) pairs. Gives an outcome for each."""
        batch = Batch(self.job, [Call(str(index), *call) for index, call in enumerate(calls)])
        return asyncio.run(batch.run())

    def call(self, tool, /, **arguments):
        """One call that must succeed. Gives its text."""
        (outcome,) = self.send((tool, arguments))
        assert outcome.ok, outcome.text
        return outcome.text

    def edit(self, tool, /, **arguments):
        """As `call`, and checks that it is one step whose undo and redo each restore the whole document."""
        return self.edits((tool, arguments))[0]

    def edits(self, *calls):
        before, titles = self.snapshot(), self.undo_titles()
        outcomes = self.send(*calls)
        assert all(outcome.ok for outcome in outcomes), [outcome.text for outcome in outcomes]
        after = self.snapshot()
        assert after != before, "The edit changed nothing."
        assert self.undo_titles()[1:] == titles, "The edit is not exactly one undo step."
        self.undo()
        assert_same(before, self.snapshot(), "undo")
        self.redo()
        assert_same(after, self.snapshot(), "redo")
        return [outcome.text for outcome in outcomes]

    def refused(self, tool, /, **arguments):
        """One call that must be refused and leave no trace. Gives its text."""
        before, titles, modified = self.snapshot(), self.undo_titles(), self.document.isModified()
        (outcome,) = self.send((tool, arguments))
        assert not outcome.ok, outcome.text
        assert_same(before, self.snapshot(), "a refusal")
        assert (self.undo_titles(), self.document.isModified()) == (titles, modified)
        return outcome.text


def assert_same(expected, found, after):
    difference = list(difflib.unified_diff(expected, found, "expected", "found", lineterm="", n=2))
    assert not difference, f"The document differs after {after}:\n" + "\n".join(difference[:60])
