"""Leaderboards: their names, their order and their pages."""
