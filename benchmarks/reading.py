"""Reads on real workbooks: that they work and change nothing, and what share of planted faults the audit finds.

nice python benchmarks/reading.py SPREADSHEETBENCH_FOLDER
"""

import argparse
import random
import re
import statistics
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from planting import plants

from calc_agent.model.errors import Refusal
from calc_agent.model.requests import Brief
from rig.book import Book
from rig.office import start_office

ON_TEXT = re.compile(": (stray spaces|near-duplicate|(number|date) stored as text)")


def state(book):
    """What a read could change. Results are left out, since NOW and RAND change by themselves."""
    document, entries = book.document, {}
    for sheet in document.Sheets:
        cursor = sheet.createCursor()
        cursor.gotoEndOfUsedArea(True)
        rows = enumerate(cursor.getFormulaArray())
        entries[sheet.Name] = {(row, column): text for row, texts in rows for column, text in enumerate(texts) if text}
    names, sheets = document.NamedRanges.ElementNames, document.Sheets.ElementNames
    return {
        **entries,
        ":names": names,
        ":sheets": sheets,
        ":modified": document.isModified(),
        ":undo": book.undo_titles(),
    }


def audit(book, place=""):
    """The findings alone: a result may open with a note on what the user has changed."""
    text = book.call("search", kind="audit", range=place)
    lines = text[re.search("[0-9]+ likely mistake", text).start() :].splitlines()[1:]
    return [line for line in lines if re.match("[^:]*![A-Z]+[0-9]", line)]


def read_all(book):
    """The map and the audit's findings. Raises if a call fails or the workbook changes."""
    before = state(book)
    text = book.request(Brief(book.job.book))
    book.call("read", range="A:Z", show="both")
    book.call("calculate", formulas=["=COUNTA(A1:Z100)"])
    findings = audit(book)
    changed = [part for part, now in state(book).items() if now != before.get(part)]
    assert not changed, f"Changed: {changed}"
    return text, findings


def planted(book, chance):
    """One fault of each kind that has a place, each alone, with whether the audit names its cell anew."""
    candidates = [plant for sheet in book.document.Sheets for plant in plants(book.document, sheet, chance)]
    chance.shuffle(candidates)
    for plant in {plant.kind: plant for plant in candidates}.values():
        place = str(plant.shows or plant.cell)
        if audit(book, place):
            continue
        cell = book.cell(str(plant.cell))
        old, value = cell.Formula, cell.getDataArray()[0][0]
        _enter(cell, plant.entry)
        found = audit(book, place)
        _enter(cell, old if old.startswith("=") else value if isinstance(value, float) else f"'{value}")
        yield plant, bool(found)


def _enter(cell, entry):
    if isinstance(entry, float):
        cell.Value = entry
    elif entry.startswith("'"):
        cell.String = entry[1:]
    else:
        cell.Formula = entry


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, help="take only every n-th workbook")
    parser.add_argument("--sample", type=int, default=30, help="findings of each group to print, to be judged")
    options = parser.parse_args()
    paths = sorted(options.folder.resolve().glob("*/*.xlsx"))[:: options.every]
    if not paths:
        parser.error(f"{options.folder} has no folders with workbooks in them")
    sizes, findings, tried, found, failures = [], [], Counter(), Counter(), 0
    with start_office() as office:
        for path in paths:
            name = f"{path.parent.name}/{path.stem}"
            book = Book(office, office.open(path.as_uri(), AsTemplate=True))
            try:
                text, lines = read_all(book)
                sizes.append(len(text))
                findings += [f"{name} {line}" for line in lines]
                for plant, hit in planted(book, random.Random(f"{options.seed} {name}")):
                    tried[plant.kind] += 1
                    found[plant.kind] += hit
                    if not hit:
                        print(f"missed: {name} {plant.kind} in {plant.cell}: {plant.entry!r:.80}", flush=True)
            except (AssertionError, Refusal) as error:
                failures += 1
                print(f"FAILED: {name}: {error}", flush=True)
            book.close()
        print(
            f"\nLibreOffice {'.'.join(map(str, office.version))}: {len(paths)} workbooks, {failures} failed or changed"
        )
    usual = sum(size <= 6_000 for size in sizes)
    print(f"Map: median {statistics.median(sizes):.0f} characters, longest {max(sizes)}, {usual} within 6,000")
    for kind in sorted(tried):
        print(f"{kind}: {found[kind]} of {tried[kind]}")
    print(f"Planted faults found: {found.total()} of {tried.total()}, {found.total() / max(1, tried.total()):.1%}")
    guesses = [line for line in findings if ": error: " not in line]
    print(f"\nUnplanted: {len(findings) - len(guesses)} findings of error values")
    for subject, on_text in (("formulas", False), ("text", True)):
        group = [line for line in guesses if bool(ON_TEXT.search(line)) == on_text]
        print(f"\n{len(group)} findings on {subject}. A sample:")
        print(*random.Random(options.seed).sample(group, min(options.sample, len(group))), sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
