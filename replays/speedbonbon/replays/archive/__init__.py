"""The Parquet archive of judged runs: its format, its writer, and what analysts do with it."""
