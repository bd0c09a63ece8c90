"""What every use of DuckDB needs, the service's too."""

import duckdb

_MOST_CAUSE_CHARACTERS = 500


def connect(**config: str | bool | int) -> duckdb.DuckDBPyConnection:
    """An empty database in memory that never downloads an extension."""
    return duckdb.connect(config={"autoinstall_known_extensions": False, **config})


def sql_text(text: object) -> str:
    """A string literal, for the few statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def cause_of(error: Exception) -> str:
    """For a log. An error about data may quote a row, and with it a seed."""
    if isinstance(error, duckdb.DataError):
        return type(error).__name__
    return str(error)[:_MOST_CAUSE_CHARACTERS]
