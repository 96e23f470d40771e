"""One run: give code its inputs, and report what it printed, made or failed at."""

import io
import random
import traceback
import warnings
from contextlib import redirect_stdout
from typing import Any

import numpy as np
import pandas as pd
from pandas.errors import ChainedAssignmentError  # type: ignore[attr-defined]

from ..model import limits
from ..model.errors import Refusal
from . import policy
from .frames import NumberReader, frame_of, grid_of, guard_text
from .lineage import Lineage
from .messages import Report, Task
from .pairing import guard_pandas
from .results import Results

_PRINTED_CHARACTERS = 8_000
_ERROR_CHARACTERS = 1_000
_READY_MODULES = ("re", "math", "datetime")
_LOST_ASSIGNMENT = "An assignment such as df[a][b] = x changes only a copy. Write df.loc[rows, column] = x."

pd.set_option("display.width", 200, "display.max_columns", 50, "display.max_colwidth", 80)
pd.set_option("display.max_rows", limits.CODE_ROWS_SHOWN)
guard_pandas()


class _Printed(io.TextIOBase):
    """Keeps the start of what is printed, and counts the rest."""

    def __init__(self) -> None:
        self._kept, self._length = "", 0

    def write(self, text: str) -> int:
        self._kept += text[: _PRINTED_CHARACTERS - len(self._kept)]
        self._length += len(text)
        return len(text)

    def __str__(self) -> str:
        cut = self._length - len(self._kept)
        return self._kept.rstrip() + (f"\n... and {cut:,} more characters. Print less." if cut else "")


def run(task: Task) -> Report:
    printed, reader, lineage = _Printed(), NumberReader(), Lineage(task.inputs)
    results = Results(lineage)
    names = policy.namespace(lambda owner, name, value: lineage.follow(owner, name, guard_text(owner, name, value)))
    random.seed()
    np.random.seed()  # Or every fork would draw the parent's numbers.
    try:
        code = policy.compile_code(task.code)
        names |= _given(task) | {"to_number": reader.to_number}
        with redirect_stdout(printed), warnings.catch_warnings():
            warnings.simplefilter("error", ChainedAssignmentError)
            exec(code, names)
            blocks = [] if names.get("result") is None else results.blocks(names["result"], task.output)
    except BaseException as error:  # noqa: BLE001 - Whatever the code raised is its outcome.
        names.clear()  # After a MemoryError, this makes room for the report.
        return Report(str(printed), _explain(error, task))
    return Report(str(printed), "", reader.notes() + results.notes(), blocks, list(reader.unread))


def _given(task: Task) -> dict[str, Any]:
    return {
        "tables": [frame_of(number, given) for number, given in enumerate(task.inputs)],
        "grids": list(map(grid_of, task.inputs)) if "grids" in task.code else [],
        "pd": pd,
        "np": np,
        **{name: __import__(name) for name in _READY_MODULES},
    }


def _explain(error: BaseException, task: Task) -> str:
    if isinstance(error, Refusal):
        return str(error)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == policy.FILE]
    cause = f"{type(error).__name__}: {error!s:.{_ERROR_CHARACTERS}}"
    if isinstance(error, SyntaxError) and error.filename == policy.FILE:
        lines, cause = [error.lineno or 1], f"SyntaxError: {error.msg}"
    elif isinstance(error, MemoryError):
        cause = f"The code passed its memory limit of {limits.CODE_BYTES >> 20:,} MB. Work on less data at a time."
    elif isinstance(error, ChainedAssignmentError):
        cause = _LOST_ASSIGNMENT
    elif isinstance(error, KeyError):
        for number, given in enumerate(task.inputs):
            rows = f"{given.first_row + given.header} to {given.last_row}"
            cause += f"\ntables[{number}] has the index {rows} and the columns {given.names!r:.{_ERROR_CHARACTERS}}"
    if not lines:
        return cause
    source = "".join(task.code.split("\n")[lines[-1] - 1 : lines[-1]]).strip()
    return f"Line {lines[-1]}: {source:.200}\n{cause}"
