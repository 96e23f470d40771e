"""Prompt cells. `answers` and `function` load while a workbook opens or is saved, so they import little."""
