"""Formulas between the model's Excel syntax and the syntax of Calc's API."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...model.addresses import Area
from ...model.language import _
from .excel_text import column_to_excel, to_excel
from .indirect import syntax_switch
from .names import reaches_outside
from .translation import Translation, translate

if TYPE_CHECKING:
    from ..transaction import Transaction

__all__ = [
    "Translation",
    "admit",
    "column_to_excel",
    "reaches_outside",
    "read_excel_addresses",
    "to_calc",
    "to_excel",
    "translate",
]


def to_calc(tx: Transaction, formula: str, at: Area, *, qualify: bool = False) -> str:
    """Checked text, with its `=`, for a cell, a name or a rule. See `translate`."""
    return admit(tx, translate(tx.book, formula, at, qualify=qualify), formula).text


def admit(tx: Transaction, translation: Translation, formula: str) -> Translation:
    """Do what must be done before a translated formula enters the workbook."""
    if translation.links:
        tx.require("links", _("This formula may link to the outside: {formula}").format(formula=formula[:300]))
    if "INDIRECT" in translation.functions:
        read_excel_addresses(tx)
    return translation


def read_excel_addresses(tx: Transaction) -> None:
    """In the texts of INDIRECT, from now on."""
    switch = syntax_switch(tx.book.document)
    if switch:
        switch.again()
        tx.remember(*switch)
