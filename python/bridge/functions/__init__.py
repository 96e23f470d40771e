"""Defining a workbook's own functions, and keeping the cells that call them in step."""
