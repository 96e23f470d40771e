"""Attached files, read into rows of typed values."""
