"""The rules again, in C on bitboards. Headers are named after the modules they follow."""
