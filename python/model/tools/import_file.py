from dataclasses import dataclass
from typing import List, Literal, Optional

from ..calls import Access, Tool, arg
from ..codec import Scalar
from ..language import _

TEXT_FILES = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".xlsm", ".xltx", ".ods")


@dataclass(frozen=True)
class ImportFile(Tool):
    """Import an attached CSV, TSV, TXT, XLSX or ODS file, as new sheets or at `range`."""

    can_read = True

    file: str = arg()
    range: str = arg("Top-left cell", "", holds="address")
    sheets: List[str] = arg("Of the file; default all", [])
    preview: bool = arg("Only look", False)
    date_order: Optional[Literal["dmy", "mdy"]] = arg("", None)
    decimal: Optional[Literal[".", ","]] = arg("", None)
    encoding: str = arg("", "")
    overwrite: bool = arg("", False)

    def access(self) -> Access:
        return "read" if self.preview else "import"

    def label(self) -> str:
        return (_("Look at {file}") if self.preview else _("Import {file}")).format(file=self.file)


@dataclass(frozen=True)
class Stretch:
    """Cells of one column that get a number format, counted from the file's first cell."""

    code: str
    column: int
    top: int
    bottom: int


@dataclass(frozen=True)
class ImportRows(Tool):
    """A text file once it is read. `values` are spelled as for `write`."""

    file: str
    values: List[List[Scalar]]
    formats: List[Stretch]
    range: str = arg("", "", holds="address")
    overwrite: bool = False

    def access(self) -> Access:
        return "import"

    def label(self) -> str:
        return _("Import {file}").format(file=self.file)


@dataclass(frozen=True)
class ImportSheets(Tool):
    """An attached workbook once it is checked. Only the engine can name a path."""

    path: str
    call: ImportFile
    range: str = arg("", "", holds="address")

    def access(self) -> Access:
        return self.call.access()

    def label(self) -> str:
        return self.call.label()
