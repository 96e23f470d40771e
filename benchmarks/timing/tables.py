"""The figures, as the tables of docs/benchmarks.md."""

from dataclasses import dataclass, field
from itertools import groupby

from .jobs import JOBS


@dataclass
class Figures:
    """Of one job at one size. `taken` has the time of each path; `saving` is the raw time of MCP's saves."""

    name: str
    cells: int
    raw: float = 0
    saving: float = 0
    stall: float = 0
    peak: float = 0
    taken: dict[str, float] = field(default_factory=dict)

    def target(self, path=""):
        job = JOBS[self.name]
        return (self.raw + self.saving * (path == "mcp")) * job.times + job.slack

    def judged(self):
        return [_time(ms) if ms <= self.target(path) else f"**{_time(ms)}**" for path, ms in self.taken.items()]


def _time(milliseconds):
    return f"{milliseconds:,.0f}" if milliseconds >= 20 else f"{milliseconds:.1f}"


def _print(headings, rows):
    print(f"\n| {' | '.join(headings)} |\n|---{'|--:' * (len(headings) - 1)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


def print_in_full(found):
    rows = (
        [each.name, f"{each.cells:,}", _time(each.raw), _time(each.target()), *each.judged()]
        + [f"{figure:,.0f}" if figure else "" for figure in (each.saving, each.stall, each.peak)]
        for each in found
    )
    _print(["Job", "Cells", "Raw", "Target", *found[0].taken, "Raw save", "Stall", "Peak MB"], rows)


def print_by_size(found):
    """Stall and peak are those at a job's largest size. Growth is that of the last step, on its worst path."""
    sizes, rows = sorted({each.cells for each in found}), []
    for name, group in groupby(found, lambda each: each.name):
        by_size = {each.cells: each for each in group}
        cells = [" / ".join([_time(each.raw), *each.judged()]) if each else "" for each in map(by_size.get, sizes)]
        *smaller, last = by_size.values()
        growth = f"{max(ms / smaller[-1].taken[path] for path, ms in last.taken.items()):.1f}" if smaller else ""
        rows.append([name, *cells, growth, f"{last.stall:,.0f}", f"{last.peak:,.0f}"])
    print(f"\nEach size gives raw / {' / '.join(found[0].taken)}.")
    _print(["Job", *(f"{size:,}" for size in sizes), "Growth", "Stall", "Peak MB"], rows)
