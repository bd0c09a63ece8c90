"""DuckDB: the embedded ledger, and the projections that follow a ledger."""
