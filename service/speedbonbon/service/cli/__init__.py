"""The `speedbonbon` command."""
