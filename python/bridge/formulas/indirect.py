"""INDIRECT reads its text in a syntax that is a setting of the workbook. Calc's default does not know `Sheet!A1`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Callable

from ...interop import Uno

if TYPE_CHECKING:
    from ..transaction import Transaction

_EXCEL_A1, _EXCEL_R1C1, _CALC_OR_EXCEL, _UNSET = 2, 3, 7, -1


def _switch(document: Uno) -> tuple[Callable[[], None], Callable[[], None]] | None:
    """The ways back and forth, unless the workbook reads Excel's syntax already."""
    settings = document.createInstance("com.sun.star.sheet.DocumentSettings")
    former = settings.SyntaxStringRef
    if former in (_EXCEL_A1, _EXCEL_R1C1, _CALC_OR_EXCEL):
        return None
    return (
        lambda: settings.setPropertyValue("SyntaxStringRef", _UNSET if former is None else former),
        lambda: settings.setPropertyValue("SyntaxStringRef", _CALC_OR_EXCEL),
    )


def admit_indirect(tx: Transaction) -> None:
    """Let the workbook read both syntaxes. Whatever worked before still does."""
    switch = _switch(tx.book.document)
    if switch:
        switch[1]()
        tx.remember(*switch)
