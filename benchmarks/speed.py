"""Each tool beside the raw UNO calls that it needs, through the panel, `calc-agent call` and MCP. Linux only.

python benchmarks/speed.py [JOB ...] [--cells 1000 100000 1000000] [--paths panel call mcp] [--runs 7] [--further]
"""

import argparse
import csv
import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from timing import books, paths
from timing.jobs import JOBS
from timing.tables import Figures, print_by_size, print_in_full

_UNDO = [("history", {"action": "undo"})]
_ENOUGH_SECONDS, _VERY_SLOW_SECONDS = 2, 6


class Bench:
    def __init__(self, folder, panel, options):
        self._folder, self._panel, self._options = folder, panel, options

    def _book(self, kind, cells):
        path = self._folder / f"{kind.__name__}-{cells}.ods"
        if not path.exists():
            self._panel.save_new(path, kind, cells)
        return path

    def _text_file(self, cells):
        path = self._folder / books.text_name(cells)
        if not path.exists():
            with path.open("w", newline="") as file:
                csv.writer(file).writerows(books.spelled(cells))
        return path

    def _repeated(self, measure):
        """The first run is a cold one. Only what is very slow gets no other."""
        started, runs = time.monotonic(), [measure()]
        until = time.monotonic() + _ENOUGH_SECONDS if time.monotonic() - started < _VERY_SLOW_SECONDS else 0
        while len(runs) < self._options.runs and time.monotonic() < until:
            runs.append(measure())
        return runs

    def measure(self, kind, cells, names):
        """The jobs that share a workbook."""
        book, attachment = self._book(kind, cells), self._text_file(cells)
        found = [Figures(name, cells) for name in names]
        with self._panel.opened(book.as_uri()):
            for figures in found:
                self._in_window(figures, attachment)
        for path in (paths.call, paths.mcp):
            if path.__name__ in self._options.paths:
                with path(book, attachment) as send:
                    send(JOBS["plan"].plan(cells)[0])  # Its answer waits until the workbook has been opened.
                    for figures in found:
                        self._headless(figures, path, send)
        return found

    def _in_window(self, figures, attachment):
        job, panel, (first, message) = JOBS[figures.name], self._panel, _messages(figures)
        in_panel, saves = "panel" in self._options.paths, []

        def once():
            raw = panel.inside(f"inside.raw_milliseconds(document, {figures.name!r}, {figures.cells})")
            if job.edits and "mcp" in self._options.paths:
                saves.append(panel.inside("inside.saving_milliseconds(document)") * len(message))
            panel.inside("inside.take_back(document)")
            if not in_panel:
                return raw, 0, 0, 0
            if first:
                panel.send(first, attachment)
            panel.forget_peaks()
            taken, stall = panel.send(message, attachment)
            peak = sum(panel.megabytes("VmHWM"))
            panel.inside("inside.take_back(document)")
            return raw, taken, stall, peak

        raws, times, stalls, peaks = zip(*self._repeated(once), strict=True)
        figures.raw, figures.stall, figures.peak = min(raws), max(stalls), max(peaks)
        figures.saving = min(saves, default=0)
        figures.taken |= {"panel": min(times)} if in_panel else {}

    def _headless(self, figures, path, send):
        job, (first, message) = JOBS[figures.name], _messages(figures)

        def once():
            if first:
                send(first)
            taken = send(message)
            for _step in range(len(message) if path is paths.mcp else 1) if job.edits and not first else ():
                send(_UNDO)
            return taken

        figures.taken[path.__name__] = min(self._repeated(once))

    def further(self):
        panel, attachment = self._panel, self._text_file(100_000)
        with panel.opened(self._book(books.table, 100_000).as_uri()):
            taken = min(self._repeated(panel.question))
            print(f"A warm question reaches the provider on 100,000 cells: {taken:,.0f} ms (target 200)")
            panel.send(JOBS["pandas"].plan(100_000)[0], attachment)
            _office, engine, sandbox = panel.megabytes("VmRSS")
            print(f"Idle after a run of code: engine {engine:.0f} MB, sandbox {sandbox:.0f} MB (target 250 together)")

            def unsaved():
                panel.inside("document.Sheets[0][1, 6].setValue(document.Sheets[0][1, 6].Value + 1)")
                return panel.send(JOBS["insert"].plan(100_000)[0], attachment)[0]

            print(f"A small edit of those cells after one by the user: {min(self._repeated(unsaved)):,.0f} ms")


def _messages(figures):
    job = JOBS[figures.name]
    return job.first and JOBS[job.first].plan(figures.cells)[0], job.plan(figures.cells)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(JOBS)}; default: all")
    parser.add_argument("--cells", nargs="+", type=int, help="default: each job's own size")
    parser.add_argument("--paths", nargs="+", choices=["panel", "call", "mcp"], default=["panel", "call", "mcp"])
    parser.add_argument("--runs", type=int, default=7, help="each figure is the best of at most so many")
    parser.add_argument("--further", action="store_true", help="also the wait for a question, and idle memory")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"there is no job {unknown.pop()}")
    names, by_book = options.jobs or list(JOBS), {}
    for name in names:
        for cells in options.cells or [JOBS[name].cells]:
            if cells <= JOBS[name].most:
                by_book.setdefault((cells, JOBS[name].book), []).append(name)
    with tempfile.TemporaryDirectory() as folder, paths.panel(Path(folder)) as panel:
        bench, found = Bench(Path(folder), panel, options), []
        print("LibreOffice {}.{}; times in ms, bold where the target is missed".format(*panel.window.office.version))
        if options.further:
            bench.further()
        for cells, kind in sorted(by_book, key=lambda key: key[0]):  # The office keeps the memory of larger ones.
            print(f"{cells:,} cells: {', '.join(by_book[cells, kind])}", file=sys.stderr)
            found += bench.measure(kind, cells, by_book[cells, kind])
    found.sort(key=lambda figures: names.index(figures.name))
    (print_by_size if len(options.cells or ()) > 1 else print_in_full)(found)
    print(f"\nLoad over the last 5 minutes: {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
