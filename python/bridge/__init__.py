"""Everything done to a workbook through UNO. Runs on the office's main thread."""
