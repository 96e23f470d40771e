"""What Calc's queries can ask for. Kinds are joined with `|`."""

PLAIN_NUMBERS, NUMBERS, TEXTS, COMMENTS, FORMULAS, RICH_TEXT = 1, 3, 4, 8, 16, 512  # CellFlags
CONTENT = NUMBERS | TEXTS | FORMULAS
NUMBER_RESULTS, TEXT_RESULTS, ERROR_RESULTS = 1, 2, 4  # FormulaResult
