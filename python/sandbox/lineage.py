"""Which sheet row each row of a frame came from.

An index's name says what its labels mean, and pandas keeps that name through filters and sorts. Where code asks pandas
to number the rows anew, the new index gets a name of its own, under which the old meanings are kept.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from ..model.errors import Refusal
from .messages import Input, row_label

Origin = tuple[int, int] | None
"""An input's number and a sheet row, or None for a row that the code made."""

_FRAMES = (pd.DataFrame, pd.Series)
_MAY_RENUMBER = {"sort_values", "sort_index", "drop_duplicates", "dropna", "sample", "explode"}
_CARRIER = "\0origin"


class Lineage:
    def __init__(self, inputs: list[Input]) -> None:
        self._inputs = {row_label(number): number for number in range(len(inputs))}
        self.rows = [range(given.first_row + given.header, given.last_row + 1) for given in inputs]
        self._renumbered: dict[Any, list[Origin]] = {}

    def traces(self, name: Any) -> bool:
        """Whether an index of this name identifies rows, and so is no part of the data."""
        return name in self._inputs or name in self._renumbered

    def check_labels(self, frame: Any) -> None:
        """`df.loc[0, "Name"] = x` is meant for the first record, but adds a row."""
        if frame.index.name in self._inputs and frame.index.dtype.kind == "i":
            first = self.rows[self._inputs[frame.index.name]].start
            if ((frame.index >= 0) & (frame.index < first)).any() and not frame.index.is_monotonic_increasing:
                raise Refusal(
                    f"The code added a row with a label under {first}, the first record's. Use iloc or concat."
                )

    def origins(self, frame: Any) -> list[Origin]:
        """One for each row, or none at all where the trace is lost."""
        if not isinstance(frame, _FRAMES):
            return []
        for level, name in enumerate(frame.index.names):
            if self.traces(name):
                return self._meanings(name, frame.index.get_level_values(level).tolist())
        for name in self._inputs if isinstance(frame, pd.DataFrame) else ():
            if list(frame.columns).count(name) == 1:
                return self._meanings(name, frame[name].tolist())
        return []

    def _meanings(self, name: Any, labels: list[Any]) -> list[Origin]:
        numbers = [int(label) if isinstance(label, int | float) and label % 1 == 0 else -1 for label in labels]
        if name in self._inputs:
            return [(self._inputs[name], number) if number > 0 else None for number in numbers]
        known = self._renumbered[name]
        return [known[number] if 0 <= number < len(known) else None for number in numbers]

    def follow(self, owner: Any, name: str, value: Any) -> Any:
        """`value`, the attribute `name` of `owner`; if that is a function that renumbers rows, one that keeps track."""
        if owner is pd:
            return self._concat if name == "concat" else self._merge if name == "merge" else value
        if not isinstance(owner, _FRAMES):
            return value
        if name == "merge":
            return partial(self._merge, owner)
        if name == "reset_index":
            return partial(self._reset_index, owner)
        return partial(self._maybe_renumber, owner, value) if name in _MAY_RENUMBER else value

    def _mark(self, frame: Any, origins: list[Origin]) -> None:
        if any(origins) and len(origins) == len(frame) and frame.index.equals(pd.RangeIndex(len(frame))):
            name = f"position_{len(self._renumbered)}"
            self._renumbered[name] = origins
            frame.index = frame.index.rename(name)

    def _reset_index(self, frame: Any, /, *arguments: Any, **options: Any) -> Any:
        origins = self.origins(frame)
        if frame.index.name in self._renumbered:  # As a column it must be called "index", as code expects.
            frame = frame if options.get("inplace") else frame.copy(deep=False)
            frame.index = frame.index.rename(None)
        result = frame.reset_index(*arguments, **options)
        self._mark(frame if result is None else result, origins)
        return result

    def _maybe_renumber(self, frame: Any, method: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        if options.get("axis") in (1, "columns") or not options.pop("ignore_index", False):
            return method(*arguments, **options)
        result = method(*arguments, **options)
        self._reset_index(frame if result is None else result, drop=True, inplace=True)
        return result

    def _merge(self, left: Any, *arguments: Any, **options: Any) -> Any:
        origins = self.origins(left) if isinstance(left, pd.DataFrame) and left.columns.nlevels == 1 else []
        if not origins:
            return pd.merge(left, *arguments, **options)
        result = pd.merge(left.assign(**{_CARRIER: range(len(left))}), *arguments, **options)
        positions = result.pop(_CARRIER).fillna(-1).astype(int).tolist()
        if result.index.names == [None]:
            self._mark(result, [origins[position] if position >= 0 else None for position in positions])
        return result

    def _concat(self, objs: Any, **options: Any) -> Any:
        parts = objs if hasattr(objs, "keys") else [part for part in objs if part is not None]
        result = pd.concat(parts, **options)
        if options.get("ignore_index") and options.get("axis", 0) in (0, "index") and isinstance(parts, list):
            self._mark(result, [origin for part in parts for origin in self.origins(part) or [None] * len(part)])
        return result
