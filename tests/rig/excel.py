"""Workbooks in Excel's format that Calc did not write."""

import openpyxl


def excel_file(path, rows, prepare=None):
    """`prepare` gets openpyxl's workbook."""
    workbook = openpyxl.Workbook()
    workbook.active.title = "Sheet1"
    for row in rows:
        workbook.active.append(row)
    if prepare:
        prepare(workbook)
    workbook.save(path)
    return path
