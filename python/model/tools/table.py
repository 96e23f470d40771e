from dataclasses import dataclass
from typing import List, Literal, Optional

from ..calls import Tool, arg
from ..codec import Scalar
from ..errors import Refusal
from ..language import _

Test = Literal["equals", "not", "contains", "starts", "ends", ">", ">=", "<", "<=", "empty", "not_empty"]
Fix = Literal["trim", "upper", "lower", "title", "footnotes", "encoding", "blanks", "numbers", "dates"]


@dataclass(frozen=True)
class Condition:
    column: str = arg()
    test: Test = arg("", "equals")
    values: List[Scalar] = arg("Any of these", [])

    def __post_init__(self) -> None:
        if not self.values and self.test not in ("empty", "not_empty"):
            raise Refusal(f"The test `{self.test}` on {self.column!r} needs `values`.")


@dataclass(frozen=True)
class Table(Tool):
    """Work on a table in place, keeping rows whole. filter without `where` clears. replace takes literal text and
    skips formulas. split fills the columns to the right. The fix `blanks` deletes empty rows."""

    action: Literal["sort", "filter", "dedupe", "replace", "split", "clean"] = arg()
    range: str = arg("One cell means the table around it", holds="address")
    by: List[str] = arg("Headers or letters; default all", [])
    descending: List[bool] = arg("", [])
    where: List[Condition] = arg("", [])
    match_any: bool = arg("", False)
    find: str = arg("", "")
    to: str = arg("", "")
    whole_cell: bool = arg("", False)
    match_case: bool = arg("", False)
    delimiter: str = arg("", "")
    fixes: List[Fix] = arg("", [])
    date_order: Optional[Literal["dmy", "mdy"]] = arg("", None)
    decimal: Optional[Literal[".", ","]] = arg("", None)
    header: Optional[bool] = arg("", None)
    overwrite: bool = arg("", False)

    def __post_init__(self) -> None:
        if self.action == "replace" and not self.find:
            raise Refusal("replace needs `find`, and `to` unless the text is to be removed.")
        if len(self.descending) > max(1, len(self.by)):
            raise Refusal("`descending` has one entry for each column of `by`.")
        if len({"upper", "lower", "title"} & set(self.fixes)) > 1:
            raise Refusal("Choose one of upper, lower and title.")

    def label(self) -> str:
        labels = {
            "sort": _("Sort {range}"),
            "filter": _("Filter {range}") if self.where else _("Clear the filter on {range}"),
            "dedupe": _("Remove duplicates from {range}"),
            "replace": _("Replace text in {range}"),
            "split": _("Split a column of {range}"),
            "clean": _("Clean {range}"),
        }
        return labels[self.action].format(range=self.range)
