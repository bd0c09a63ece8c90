"""The verification service and its command line."""
