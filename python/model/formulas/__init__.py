"""Formula text, apart from any workbook: its tokens, its tree, and what like formulas share."""
