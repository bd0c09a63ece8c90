"""The Parquet archive of judged runs: its format and its writer."""
