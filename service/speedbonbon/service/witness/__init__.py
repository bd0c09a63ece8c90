"""Witnessed runs: moves arrive as they are made, and pairs are dealt only a few ahead."""
