"""Connections to PostgreSQL that mend themselves, and its schema."""

import asyncio
import secrets
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import psycopg
import structlog
from psycopg.conninfo import conninfo_to_dict

from speedbonbon.service.base.errors import StartupError, store_unavailable

Connection = psycopg.AsyncConnection[tuple[Any, ...]]

MIGRATION_LOCK, LEADER_LOCK = 0x5B0_0001, 0x5B0_0002
_SCHEMA_VERSION = 3
_STATEMENT_S = 20
_DEFAULTS = {"connect_timeout": 5, "application_name": "speedbonbon"}
# A replica that is cut off must lose the lead within seconds, and a commit must be durable.
_SESSION = """
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""

log = structlog.get_logger()


def check_url(url: str) -> None:
    try:
        conninfo_to_dict(url)
    except psycopg.Error:
        # The library's message would repeat the password.
        raise StartupError("`ledger` must be a URL such as postgresql://user@host/db.") from None


async def connect(url: str) -> Connection:
    options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url)
    connection = await psycopg.AsyncConnection.connect(autocommit=True, **options)
    await connection.execute(_SESSION)
    return connection


class Link:
    """One connection. After a failure, the next query makes a new one."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._connection: Connection | None = None
        self._in_use = asyncio.Lock()

    async def query(self, text: str, *parameters: object) -> Sequence[tuple[Any, ...]]:
        """If this raises `Unavailable`, the statement may or may not have taken effect."""
        async with self._in_use:
            try:
                async with asyncio.timeout(_STATEMENT_S):
                    self._connection = self._connection or await connect(self._url)
                    cursor = await self._connection.execute(text, parameters, binary=True)
                    return await cursor.fetchall() if cursor.rownumber is not None else []
            except (psycopg.Error, TimeoutError) as error:
                await self.close()
                # Only the first line: the rest may quote a row, and with it a seed.
                cause = str(error).partition("\n")[0] or "it did not answer in time"
                log.error("PostgreSQL failed", cause=cause)
                raise store_unavailable() from error

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.close()


async def migrate(connection: Connection) -> None:
    """Within a transaction. Of replicas that start together, one migrates and the others wait."""
    await connection.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
    await connection.execute(
        """
        CREATE SCHEMA IF NOT EXISTS speedbonbon;
        CREATE TABLE IF NOT EXISTS speedbonbon.meta (key text PRIMARY KEY, value text NOT NULL)
        """
    )
    version = int((await agree(connection, {"schema_version": "0"}))["schema_version"])
    if version > _SCHEMA_VERSION:
        raise StartupError(
            f"The ledger has schema version {version}, but this release knows only up to "
            f"{_SCHEMA_VERSION}. Run the newer release."
        )
    for number in range(version + 1, _SCHEMA_VERSION + 1):
        await connection.execute(files(__package__).joinpath(f"{number}.sql").read_bytes())
        await connection.execute(
            "UPDATE speedbonbon.meta SET value = %s WHERE key = 'schema_version'", [str(number)]
        )
    if version == 0:
        epoch = secrets.token_hex(8)
        await connection.execute(
            "INSERT INTO speedbonbon.head (seq, epoch) VALUES (0, %s)", [epoch]
        )


async def agree(connection: Connection, proposed: Mapping[str, str]) -> dict[str, str]:
    """The ledger's value for each key. The first to propose one sets it."""
    await connection.execute(
        "INSERT INTO speedbonbon.meta SELECT * FROM unnest(%s::text[], %s::text[]) "
        "ON CONFLICT DO NOTHING",
        [list(proposed), list(proposed.values())],
    )
    cursor = await connection.execute("SELECT key, value FROM speedbonbon.meta")
    return dict(await cursor.fetchall())
