"""The rules again, in C on bitboards. Each header follows the Python module of the same name."""
