"""What the embedded ledger keeps in memory, so that no start or submit needs a query."""

from collections.abc import Iterator
from datetime import date
from typing import cast

import numpy as np
from duckdb import DuckDBPyConnection
from sortedcontainers import SortedList

from speedbonbon.service.base.days import Calendar
from speedbonbon.service.base.hashing import keyed_hash
from speedbonbon.service.ledger.facts import (
    Append,
    DayOpened,
    Decision,
    Erasure,
    Expiry,
    Fact,
    Judgement,
    Outage,
    RulesetUsed,
    Start,
    StoredRun,
)
from speedbonbon.service.ledger.register import Register
from speedbonbon.service.store import fact_table
from speedbonbon.service.store.day_state import DayState, PlayerDay
from speedbonbon.service.store.fact_table import kinds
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
        self.head = fact_table.head_of(connection)

        self.register = load_register(connection)

        self.open: dict[str, StoredRun] = {}
        self.open_by_player: dict[str, list[Start]] = {}
        self._start_seqs: dict[str, int] = {}
        self._by_due: SortedList[tuple[int, str]] = SortedList()
        self._load_open_runs(connection, int(meta.get("open_floor", 0)))

        keys = connection.execute("SELECT request_key FROM facts WHERE request_key IS NOT NULL")
        self.requests = KeyFilter(np.asarray(keys.fetchnumpy()["request_key"], np.uint32))
        self.erased_requests: set[int] = set()
        for _, erasure in fact_table.select(connection, kinds(Erasure)):
            self.erased_requests.update(cast(Erasure, erasure).duel_requests)

        day = max(calendar.day_at(now_ms), self.register.latest_day)
        self._today = DayState.load(connection, day, calendar.start_ms(day))

    @property
    def open_floor(self) -> int:
        """No run that started before this change is open, so loading can begin there."""
        return next(iter(self._start_seqs.values()), self.head)

    @property
    def day(self) -> date:
        return self._today.day

    def day_of(self, player_id: str, day: date) -> PlayerDay:
        return self._today.of(keyed_hash(self.salt, player_id), day)

    def due(self, now_ms: int) -> Iterator[StoredRun]:
        """The open runs that have expired, unless downtime extends them."""
        return (self.open[run_id] for _, run_id in self._by_due.irange(maximum=(now_ms + 1, "")))

    def add(self, seq: int, fact: Fact, log: bytes | None) -> None:
        self.head = seq
        if (request_key := fact_table.request_key_of(fact, self.salt)) is not None:
            self.requests.add(request_key)
        if isinstance(fact, Start):
            self._open_run(self.head, fact)
            if fact.day > self._today.day:
                self._today = DayState(fact.day)
        elif isinstance(fact, Append):
            start = self.open[fact.run_id].start
            self.open[fact.run_id] = StoredRun(start, stored_size=fact.offset + len(log or b""))
        elif isinstance(fact, Judgement | Expiry):
            self._close_run(fact.run_id)
        else:
            self.register.add(fact)
        if isinstance(fact, Start | Append | Judgement | Decision):
            self._today.add(keyed_hash(self.salt, fact.player_id), fact, log)
        elif isinstance(fact, Erasure):
            self._today.erase(fact)
            self.erased_requests.update(fact.duel_requests)
            self._forget(fact.player_key)

    def _forget(self, player_key: int) -> None:
        erased = [id_ for id_ in self.open_by_player if keyed_hash(self.salt, id_) == player_key]
        for start in [start for player_id in erased for start in self.open_by_player[player_id]]:
            self._close_run(start.run_id)

    def _open_run(self, seq: int, start: Start) -> None:
        self.open[start.run_id] = StoredRun(start)
        self.open_by_player.setdefault(start.player_id, []).append(start)
        self._start_seqs[start.run_id] = seq
        self._by_due.add((start.due_ms, start.run_id))

    def _close_run(self, run_id: str) -> None:
        start = self.open.pop(run_id).start
        others = [run for run in self.open_by_player.pop(start.player_id) if run is not start]
        if others:
            self.open_by_player[start.player_id] = others
        del self._start_seqs[run_id]
        self._by_due.remove((start.due_ms, run_id))

    def _load_open_runs(self, connection: DuckDBPyConnection, floor: int) -> None:
        ended = f"SELECT run_id FROM facts WHERE seq >= $1 AND {kinds(Judgement, Expiry)}"
        still_open = f"seq >= $1 AND run_id NOT IN ({ended})"
        for seq, fact in fact_table.select(connection, f"{kinds(Start)} AND {still_open}", floor):
            if isinstance(fact, Start):
                self._open_run(seq, fact)
        for run_id, size in fact_table.stored_sizes(connection, still_open, floor).items():
            self.open[run_id] = StoredRun(self.open[run_id].start, stored_size=size)
