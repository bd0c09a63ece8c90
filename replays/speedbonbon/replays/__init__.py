"""Move logs."""
