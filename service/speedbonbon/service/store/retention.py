"""Deleting from the ledger: an erased player, and what is kept only for a set time."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from speedbonbon.service.facts import Append, Erasure, Expiry, Judgement, Status
from speedbonbon.service.store.database import transaction
from speedbonbon.service.store.fact_table import kinds
from speedbonbon.service.store.schema import read_meta, write_meta


def judged_run_ids(connection: DuckDBPyConnection, player_key: int) -> tuple[str, ...]:
    query = f"SELECT run_id::VARCHAR FROM facts WHERE player_key = ? AND {kinds(Judgement)}"
    return tuple(run_id for (run_id,) in connection.execute(query, [player_key]).fetchall())


def delete_player(connection: DuckDBPyConnection, player_key: int) -> None:
    # An earlier erasure stays: a consumer of the feed may not have seen it yet.
    query = f"DELETE FROM facts WHERE player_key = ? AND NOT {kinds(Erasure)}"
    connection.execute(query, [player_key])


def drop_rejected_logs(
    connection: DuckDBPyConnection, until_ms: int, keep: Collection[str]
) -> None:
    """Drop the logs that were rejected up to this time; their verdicts and hashes stay."""
    after_ms = int(read_meta(connection).get("logs_dropped_until_ms", 0))
    found = connection.execute(
        "SELECT run_id::VARCHAR FROM results WHERE status = ? AND judged_ms > ? AND judged_ms <= ?",
        [Status.REJECTED.value, after_ms, until_ms],
    ).fetchall()
    with transaction(connection):
        if run_ids := [run_id for (run_id,) in found if run_id not in keep]:
            _on_runs(connection, f"UPDATE facts SET log = NULL WHERE {kinds(Judgement)}", run_ids)
            _on_runs(connection, f"DELETE FROM facts WHERE {kinds(Append)}", run_ids)
        write_meta(connection, logs_dropped_until_ms=until_ms)


def drop_expired_runs(connection: DuckDBPyConnection, until_ms: int) -> None:
    # The latest fact stays, because its number is the ledger's head.
    found = connection.execute(
        f"""
        SELECT run_id::VARCHAR FROM facts
        WHERE {kinds(Expiry)} AND (body ->> 'expired_ms')::BIGINT <= ?
            AND seq < (SELECT max(seq) FROM facts)
        """,
        [until_ms],
    ).fetchall()
    if found:
        _on_runs(connection, "DELETE FROM facts WHERE true", [run_id for (run_id,) in found])


def _on_runs(connection: DuckDBPyConnection, statement: str, run_ids: list[str]) -> None:
    # The range lets DuckDB skip most row groups.
    runs = "run_id BETWEEN ?::UUID AND ?::UUID AND run_id IN (SELECT unnest(?::UUID[]))"
    connection.execute(f"{statement} AND {runs}", [min(run_ids), max(run_ids), run_ids])
