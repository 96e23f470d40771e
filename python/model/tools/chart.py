from dataclasses import dataclass
from typing import List, Literal, Optional

from ..calls import Tool, arg
from ..errors import Refusal
from ..language import _


@dataclass(frozen=True)
class Chart(Tool):
    """Create a chart, or change the given parts of the one with that title. Styled and placed for you; totals are left
    out. It does not aggregate: chart a pivot for that."""

    title: Optional[str] = arg("", None)
    type: Optional[str] = arg(
        "Default: fits the data. column, bar, line, area (each also stacked_, percent_), pie, doughnut, scatter, "
        "bubble, radar, stock, combo, histogram, waterfall, pareto",
        None,
    )
    data: Optional[str] = arg("A pivot's name, or ranges with headers: A1:A9,C1:D9", None, holds="address")
    name: Optional[str] = arg("Name or old title, to retitle", None)
    series_in: Optional[Literal["columns", "rows"]] = arg("", None)
    secondary: Optional[List[str]] = arg("Series on a second axis", None)
    labels: Optional[bool] = arg("", None)
    trend: Optional[str] = arg("linear, exponential, moving_average...", None)
    x_title: Optional[str] = arg("", None)
    y_title: Optional[str] = arg("", None)
    y_min: Optional[float] = arg("", None)
    y_max: Optional[float] = arg("", None)
    colors: Optional[List[str]] = arg("", None)
    legend: Optional[Literal["bottom", "right", "top", "none"]] = arg("", None)
    target: Optional[str] = arg("Sheet, top-left cell or range to fill", None, holds="address")
    remove: bool = arg("", False)
    overwrite: bool = arg("", False)

    def __post_init__(self) -> None:
        if not (self.title or self.name or self.data):
            raise Refusal("Give `data` for a new chart, or the `title` of the chart to change.")

    def label(self) -> str:
        title = self.title or self.name or self.data
        return (_("Remove chart {title}") if self.remove else _("Chart {title}")).format(title=title)
