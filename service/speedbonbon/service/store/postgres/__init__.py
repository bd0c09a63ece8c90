"""The ledger that replicas share in PostgreSQL. Only this package needs psycopg."""
