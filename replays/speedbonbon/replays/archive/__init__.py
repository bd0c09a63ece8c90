"""The Parquet archive."""
