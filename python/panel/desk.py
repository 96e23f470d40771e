"""The workbook's window, as the panel in it needs it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, Sequence

from ..interop import Uno

if TYPE_CHECKING:
    from .session import Session


class Desk(Protocol):
    frame: Uno

    def session(self) -> Session:
        """The workbook's. The first call starts the engine, and loads much that the first picture does without."""

    def sheet_names(self) -> list[str]: ...

    def sheet_marks(self) -> dict[str, str]:
        """For each sheet's name, a word that stays when the sheet is renamed."""

    def active_sheet(self) -> str: ...

    def make_current(self) -> None:
        """Of a workbook's windows, the agent goes by this one's sheet. On 26.8 a save makes the first one current."""

    def is_typing(self) -> bool:
        """Whether a cell is in edit mode."""

    def selection(self, even_empty: bool = False) -> str:
        """The address of the selected cells, or "" for anything else and for one empty cell."""

    def show(self, address: str, home: str) -> None:
        """Select a range. `home` is the sheet of an address that names none."""

    def names(self, sheets: Sequence[str]) -> list[str]:
        """What a question may mention: the sheets, the column headings of `sheets`, and the functions."""

    def show_functions(self) -> None:
        """Returns when the dialog has closed."""

    def reloaded(self, former: Session, book: str) -> None:
        """A version was loaded as `book`. If that took this window, the panel opens there again, as it was."""

    def dispatch(self, command: str) -> None: ...

    def close_panel(self) -> None: ...
