"""A solo run, from its start to its verdict."""
