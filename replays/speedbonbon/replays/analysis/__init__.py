"""What analysts do with the archive."""
