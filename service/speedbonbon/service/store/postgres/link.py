"""Connections to PostgreSQL that mend themselves, and its schema."""

import asyncio
import secrets
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from typing import Any

import psycopg
import structlog

from speedbonbon.service.base.errors import StartupError, store_unavailable
from speedbonbon.service.store.postgres.session import Connection, confirmed, connect, within

MIGRATION_LOCK = 0x5B0_0001
_SCHEMA_VERSION = 3
_STATEMENT_S = 20
_SILENCE_S = 3

log = structlog.get_logger()


class Link:
    """One connection. After a failure, the next query makes a new one."""

    def __init__(
        self, url: str, on_silence: Callable[[], None] = lambda: None, limit_s: float | None = None
    ) -> None:
        """`on_silence` is called when a query is overdue, long before it can be given up."""
        self._url, self._on_silence, self._limit_s = url, on_silence, limit_s
        self._connection: Connection | None = None
        self._in_use = asyncio.Lock()
        self.is_suspect = False
        """Set it to have the next query connect afresh."""

    async def query(self, text: str, *parameters: object) -> Sequence[tuple[Any, ...]]:
        """If this raises `Unavailable`, the statement may or may not have taken effect."""
        async with self._in_use:
            alarm = asyncio.get_running_loop().call_later(_SILENCE_S, self._on_silence)
            try:
                if self.is_suspect:
                    await self.close()
                self._connection = connection = self._connection or await connect(self._url)
                with confirmed(connection):
                    async with within(self._limit_s or _STATEMENT_S):
                        cursor = await connection.execute(text, parameters, binary=True)
                return await cursor.fetchall() if cursor.rownumber is not None else []
            except psycopg.Error as error:
                await self.close()
                # Only the first line: the rest may quote a row, and with it a seed.
                log.error("PostgreSQL failed", cause=str(error).partition("\n")[0])
                raise store_unavailable() from error
            finally:
                alarm.cancel()

    async def close(self) -> None:
        connection, self._connection, self.is_suspect = self._connection, None, False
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
