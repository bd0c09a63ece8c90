"""Matches that a table submits."""
