"""Earlier states of a workbook: kept as files, compared with the present, and gone back to."""
