"""Conditional formats and validation."""
