"""Follows the ledger into the Parquet archive."""
