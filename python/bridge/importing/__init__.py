"""Sheets of another workbook, brought in with no link back to it."""
