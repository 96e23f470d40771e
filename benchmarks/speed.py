"""Each tool beside the raw UNO calls that it needs, through the panel, `calc-agent call` and MCP. Linux only.

python benchmarks/speed.py [JOB ...] [--cells 1000 100000 1000000] [--paths panel call mcp] [--runs 5] [--further]
"""

import argparse
import csv
import json
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import rig.office  # noqa: F401 - It finds `uno`.

# isort: split
from timing import books, paths
from timing.jobs import JOBS

_LONGEST_REPLY = 400_000
"""In characters. No model writes more, so larger calls are not sent through the panel."""
_UNDO = [("history", {"action": "undo"})]


class Bench:
    def __init__(self, folder, panel, options):
        self._folder, self._panel, self._options = folder, panel, options
        self.calls = {}
        """The time through `call`, by job and cells."""

    def _book(self, kind, cells):
        path = self._folder / f"{kind.__name__}-{cells}.ods"
        if not path.exists():
            self._panel.save_new(path, kind, cells)
        return path

    def _repeated(self, measure):
        """The first run warms up, and does not count."""
        return [measure() for _run in range(self._options.runs + 1)][1:]

    def row(self, name, cells):
        job, panel = JOBS[name], self._panel
        book, message = self._book(job.book, cells), job.plan(cells)[0]
        in_panel = "panel" in self._options.paths and name != "import_file"
        in_panel = in_panel and len(json.dumps(message)) < _LONGEST_REPLY

        def pair():
            raw = panel.inside(f"inside.raw_milliseconds(document, {name!r}, {cells})")
            panel.inside("inside.take_back(document)")
            panel.forget_peaks()
            taken, stall = panel.send(message) if in_panel else (0, 0)
            peak = sum(panel.megabytes("VmHWM"))
            panel.inside("inside.take_back(document)")
            return raw, taken, stall, peak

        with panel.opened(book.as_uri()):
            raw, taken, stall, peak = map(min, zip(*self._repeated(pair), strict=True))
        target = raw * job.times + job.slack

        def judged(milliseconds):
            return f"{milliseconds:,.0f} {'met' if milliseconds <= target else 'missed'}"

        figures = [judged(taken), f"{stall:,.0f}", f"{peak:,.0f}"] if in_panel else [""] * 3
        for path in (paths.call, paths.mcp):
            if path.__name__ not in self._options.paths:
                figures.append("")
                continue
            taken = self._headless(path, book, cells, message, job.edits)
            if path is paths.call:
                self.calls[name, cells] = taken
            figures.append(f"{taken:,.0f} with saving" if path is paths.mcp and job.edits else judged(taken))
        return [name, f"{cells:,}", f"{raw:,.0f}", f"{target:,.0f}", *figures]

    def _headless(self, path, book, cells, message, edits):
        attachment = self._folder / "table.csv"
        with attachment.open("w", newline="") as file:
            csv.writer(file).writerows(JOBS["write"].plan(cells)[0][0][1]["values"])
        with path(book, attachment) as send:

            def once():
                taken = send(message)
                for _step in range(edits * (len(message) if path is paths.mcp else 1)):
                    send(_UNDO)
                return taken

            return min(self._repeated(once))

    def further(self):
        panel = self._panel
        with panel.opened(self._book(books.table, 100_000).as_uri()):
            taken = min(self._repeated(panel.question))
            print(f"A warm question reaches the provider on 100,000 cells: {taken:,.0f} ms (target 200)")
            panel.send(JOBS["pandas"].plan(100_000)[0])
            _office, engine, sandbox = panel.megabytes("VmRSS")
            print(f"Idle after a run of code: engine {engine:.0f} MB, sandbox {sandbox:.0f} MB (target 250 together)")

            def unsaved():
                panel.inside("document.setModified(True)")
                return panel.send(JOBS["insert"].plan(100_000)[0])[0]

            print(f"A small edit of those cells with unsaved changes: {min(self._repeated(unsaved)):,.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(JOBS)}; default: all")
    parser.add_argument("--cells", nargs="+", type=int, help="default: each job's own size")
    parser.add_argument("--paths", nargs="+", choices=["panel", "call", "mcp"], default=["panel", "call", "mcp"])
    parser.add_argument("--runs", type=int, default=5, help="each figure is the best of them")
    parser.add_argument("--further", action="store_true", help="also the wait for a question, and idle memory")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"there is no job {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder, paths.panel(Path(folder)) as panel:
        bench = Bench(Path(folder), panel, options)
        print("LibreOffice {}.{}; times in ms".format(*panel.window.office.version))
        if options.further:
            bench.further()
        print("\n| Job | Cells | Raw | Target | Panel | Stall | Peak MB | `call` | MCP |\n|---" + "|--:" * 8 + "|")
        for name in options.jobs or JOBS:
            for cells in options.cells or [JOBS[name].cells]:
                print(f"| {' | '.join(bench.row(name, cells))} |", flush=True)
        for (name, cells), taken in bench.calls.items():
            if fewer := bench.calls.get((name, cells // 10)):
                print(f"{name}: {cells:,} cells take {taken / fewer:.1f} times as long as a tenth of them (target 12)")
        print(f"\nLoad over the last 5 minutes: {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
