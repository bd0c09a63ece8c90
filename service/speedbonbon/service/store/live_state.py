"""What the embedded ledger keeps in memory, so that no start or submit needs a query."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection
from sortedcontainers import SortedList

from speedbonbon.engine.ruleset import Mode
from speedbonbon.service.clock import DAY_MS
from speedbonbon.service.days import Calendar
from speedbonbon.service.facts import (
    DayOpened,
    Expiry,
    Fact,
    Judgement,
    Outage,
    RulesetUsed,
    Start,
    StoredRun,
)
from speedbonbon.service.register import Register
from speedbonbon.service.store import fact_table
from speedbonbon.service.store.fact_table import keyed_hash, kinds
from speedbonbon.service.store.key_filter import KeyFilter
from speedbonbon.service.store.schema import read_meta


def load_register(connection: DuckDBPyConnection) -> Register:
    register = Register()
    for _, fact in fact_table.select(connection, kinds(DayOpened, RulesetUsed, Outage)):
        register.add(fact)
    return register


class LiveState:
    """A cache of committed facts: loading it again always gives the same."""

    def __init__(self, connection: DuckDBPyConnection, calendar: Calendar, now_ms: int) -> None:
        meta = read_meta(connection)
        self.epoch = meta["epoch"]
        self.salt = bytes.fromhex(meta["player_salt"])
        self.alive_ms = int(meta["alive_ms"]) if "alive_ms" in meta else None
        self.head: int = _one(connection, "SELECT coalesce(max(seq), 0) FROM facts")

        self.register = load_register(connection)

        self.open: dict[str, StoredRun] = {}
        self.open_by_player: dict[str, list[Start]] = {}
        self._start_seqs: dict[str, int] = {}
        self._by_due: SortedList[tuple[int, str]] = SortedList()
        self._load_open_runs(connection, int(meta.get("open_floor", 0)))

        keys = connection.execute("SELECT request_key FROM facts WHERE request_key IS NOT NULL")
        self.requests = KeyFilter(np.asarray(keys.fetchnumpy()["request_key"], np.uint32))

        self._day = max(calendar.day_at(now_ms), self.register.latest_day)
        self._attempts: set[int] = set()
        self._stored_bytes: Counter[int] = Counter()
        self._load_day(connection, calendar.start_ms(self._day))

    @property
    def open_floor(self) -> int:
        """No run that started before this change is open, so loading can begin there."""
        return next(iter(self._start_seqs.values()), self.head)

    def attempt_used(self, player_id: str, day: date) -> bool:
        return day == self._day and keyed_hash(self.salt, player_id) in self._attempts

    def stored_bytes(self, player_id: str, day: date) -> int:
        return self._stored_bytes[keyed_hash(self.salt, player_id)] if day == self._day else 0

    def due(self, now_ms: int) -> Iterator[StoredRun]:
        """The open runs that have expired, unless downtime extends them."""
        return (self.open[run_id] for _, run_id in self._by_due.irange(maximum=(now_ms + 1, "")))

    def add(self, fact: Fact, log: bytes | None) -> None:
        self.head += 1
        if isinstance(fact, Start):
            self._open_run(self.head, fact)
            if fact.request_id:
                self.requests.add(
                    fact_table.request_key(self.salt, fact.player_id, fact.request_id)
                )
            if fact.day > self._day:
                self._day, self._attempts, self._stored_bytes = fact.day, set(), Counter()
            if fact.mode is Mode.DAILY:
                self._attempts.add(keyed_hash(self.salt, fact.player_id))
        elif isinstance(fact, Judgement | Expiry):
            start = self._close_run(fact.run_id)
            if log and start.day == self._day:
                self._stored_bytes[keyed_hash(self.salt, fact.player_id)] += len(log)
        else:
            self.register.add(fact)

    def _open_run(self, seq: int, start: Start) -> None:
        self.open[start.run_id] = StoredRun(start)
        self.open_by_player.setdefault(start.player_id, []).append(start)
        self._start_seqs[start.run_id] = seq
        self._by_due.add((start.due_ms, start.run_id))

    def _close_run(self, run_id: str) -> Start:
        start = self.open.pop(run_id).start
        others = [run for run in self.open_by_player.pop(start.player_id) if run is not start]
        if others:
            self.open_by_player[start.player_id] = others
        del self._start_seqs[run_id]
        self._by_due.remove((start.due_ms, run_id))
        return start

    def _load_open_runs(self, connection: DuckDBPyConnection, floor: int) -> None:
        ended = f"SELECT run_id FROM facts WHERE seq >= $1 AND {kinds(Judgement, Expiry)}"
        still_open = f"seq >= $1 AND {kinds(Start)} AND run_id NOT IN ({ended})"
        for seq, fact in fact_table.select(connection, still_open, floor):
            if isinstance(fact, Start):
                self._open_run(seq, fact)

    def _load_day(self, connection: DuckDBPyConnection, day_start_ms: int) -> None:
        day = self._day.isoformat()
        if opened := fact_table.select(
            connection, f"{kinds(DayOpened)} AND (body ->> 'day') = ?", day
        ):
            attempts = connection.execute(
                f"""
                SELECT DISTINCT player_key FROM facts
                WHERE seq >= ? AND {kinds(Start)} AND (body ->> 'mode') = 'daily'
                    AND (body ->> 'day') = ?
                """,
                [opened[0][0], day],
            )
            self._attempts = {key for (key,) in attempts.fetchall()}
        sizes = connection.execute(
            """
            SELECT player_key, sum(octet_length(log))::BIGINT FROM facts
            WHERE run_id >= ?::UUID AND run_id < ?::UUID AND log IS NOT NULL GROUP BY ALL
            """,
            [f"{ms:012x}".ljust(32, "0") for ms in (day_start_ms, day_start_ms + 2 * DAY_MS)],
        )
        self._stored_bytes = Counter(dict(sizes.fetchall()))


def _one(connection: DuckDBPyConnection, query: str) -> Any:
    return connection.execute(query).fetchall()[0][0]
