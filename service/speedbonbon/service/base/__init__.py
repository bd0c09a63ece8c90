"""Time, errors, ids, settings, metrics and threads."""
