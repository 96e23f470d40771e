"""Confined runs of the model's code."""
