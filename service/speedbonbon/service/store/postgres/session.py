"""A session that behaves alike however PostgreSQL, the role or the URL are set up."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterator
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import Diagnostic

from speedbonbon.service.base.errors import StartupError

Connection = psycopg.AsyncConnection[tuple[Any, ...]]

_CONNECT_S = 5
_DEFAULTS = {"connect_timeout": _CONNECT_S, "application_name": "speedbonbon"}
_NEEDED = {"client_encoding": "UTF8", "target_session_attrs": "read-write"}
_SETTINGS = {
    "search_path": "pg_catalog",
    # Whoever has waited for a lock must see what its holder wrote.
    "default_transaction_isolation": "read committed",
    "array_nulls": "on",
    "client_min_messages": "warning",  # For `confirmed`.
    # We have limits of our own, and moving a ledger takes long.
    "statement_timeout": "0",
    "lock_timeout": "0",
    "transaction_timeout": "0",
    "idle_session_timeout": "0",
    # A replica that is cut off must not keep its locks and connections for hours.
    "idle_in_transaction_session_timeout": "60s",
    "tcp_keepalives_idle": "5",
    "tcp_keepalives_interval": "2",
    "tcp_keepalives_count": "3",
}
# Only the settings that this version has. Any `synchronous_commit` but `off` is the operator's.
_SET = """
    SELECT pg_catalog.set_config(name, coalesce(ours, 'on'), false)
    FROM pg_catalog.pg_settings
        LEFT JOIN unnest(%s::text[], %s::text[]) AS chosen(name, ours) USING (name)
    WHERE ours IS NOT NULL OR (name, setting) = ('synchronous_commit', 'off')
"""


def check_url(url: str) -> None:
    try:
        conninfo_to_dict(url)
    except psycopg.Error:
        # The library's message would repeat the password.
        raise StartupError("`ledger` must be a URL such as postgresql://user@host/db.") from None


async def connect(url: str) -> Connection:
    """To the first host of the URL that can write."""
    options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url) | _NEEDED
    connection = await psycopg.AsyncConnection.connect(autocommit=True, **options)
    try:
        async with within(_CONNECT_S):
            await connection.execute(_SET, [list(_SETTINGS), list(_SETTINGS.values())])
    except BaseException:
        await connection.close()
        raise
    return connection


@contextlib.asynccontextmanager
async def first_transaction(url: str) -> AsyncIterator[Connection]:
    async with await connect(url) as connection:
        await _check_pooling(connection, url)
        with confirmed(connection):
            async with connection.transaction():
                yield connection


@contextlib.asynccontextmanager
async def within(seconds: float) -> AsyncIterator[None]:
    """After that, psycopg cancels the statement, which may have taken effect all the same."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        cause = f"no answer within {seconds} s, from PostgreSQL or from its synchronous standby"
        raise psycopg.OperationalError(cause) from None


@contextlib.contextmanager
def confirmed(connection: Connection) -> Iterator[None]:
    """If anybody cancels a commit's wait for the standby, PostgreSQL only warns and succeeds."""
    sources = []

    def note(notice: Diagnostic) -> None:
        sources.append(notice.source_function)  # Its text depends on the language.

    connection.add_notice_handler(note)
    try:
        yield
    finally:
        connection.remove_notice_handler(note)
    if "SyncRepWaitForLSN" in sources:
        raise psycopg.OperationalError("the wait for the synchronous standby was cancelled")


async def _check_pooling(connection: Connection, url: str) -> None:
    """A pooler that shares sessions would lose our settings and locks."""
    ours = await _session_of(connection)
    async with await connect(url) as other, other.transaction():
        is_shared = await _session_of(other) == ours or await _session_of(connection) != ours
    if is_shared:
        raise StartupError(
            "`ledger` names a pooler that shares sessions between its clients. Pool by session "
            "(`pool_mode = session` in PgBouncer), or connect directly."
        )


async def _session_of(connection: Connection) -> object:
    return await (await connection.execute("SELECT pg_backend_pid()")).fetchone()
