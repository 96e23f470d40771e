"""Pivot tables: finding them, their sources, their layouts and their output."""
