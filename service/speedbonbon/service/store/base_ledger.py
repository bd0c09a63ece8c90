"""What both ledgers share: all facts in the local DuckDB file, and the rules of each command.

Only the event loop touches the state in memory, and the committer keeps commands on one run or
player apart. So uniqueness needs no index.
"""

import asyncio
import itertools
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable, Mapping, Sequence
from datetime import date
from functools import partial

from duckdb import DuckDBPyConnection

from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.service.base.clock import Instant
from speedbonbon.service.base.days import Calendar
from speedbonbon.service.base.errors import (
    ResourceExhausted,
    run_not_found,
    store_unavailable,
)
from speedbonbon.service.base.hashing import keyed_hash
from speedbonbon.service.base.metrics import Metrics
from speedbonbon.service.ledger.facts import (
    Append,
    Change,
    Decision,
    DuelPart,
    Erasure,
    Expiry,
    Fact,
    Judgement,
    StoredRun,
)
from speedbonbon.service.ledger.port import Admit, Attempt, PlayerState
from speedbonbon.service.ledger.register import Register
from speedbonbon.service.store import fact_table, retention
from speedbonbon.service.store.committer import Command, Committer
from speedbonbon.service.store.database import Database, transaction
from speedbonbon.service.store.live_state import LiveState
from speedbonbon.service.store.retention import Dropped

_RECENT_CHANGES = 16_384


class LocalLedger(ABC):
    """Implements `Ledger`. A subclass says where facts become durable, and whose clock counts."""

    def __init__(
        self, database: Database, calendar: Calendar, metrics: Metrics, *, max_open_runs: int
    ) -> None:
        self._database = database
        self._calendar = calendar
        self._metrics = metrics
        self._max_open_runs = max_open_runs
        self.register = Register()
        self.healthy = False
        self.leads = True
        """Whether this process does the work that must happen once."""
        self.needs_restart: str | None = None
        self._state: LiveState
        self._today = date.min
        self._recent: deque[Change] = deque(maxlen=_RECENT_CHANGES)
        self._committer = Committer(self._write_group)
        metrics.queue_depth.labels("commits").set_function(self._committer.depth)

    @abstractmethod
    def now(self) -> Instant: ...

    @abstractmethod
    async def open(self, rulesets: Mapping[str, Ruleset]) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def tend(self) -> None:
        """Call every second or so: notes that we are alive, or recovers from a failure."""

    @abstractmethod
    async def refresh(self) -> None:
        """Learn all that was committed before this call."""

    @abstractmethod
    async def _write_group(self, group: Sequence[Command]) -> Sequence[bool] | None:
        """Whether each was stored or has lost a race. None if that is not known."""

    @property
    def epoch(self) -> str:
        return self._state.epoch

    def today(self) -> date:
        by_clock = self._calendar.day_at(self.now().wall_ms)
        self._today = max(self._today, by_clock, self.register.latest_day, self._state.day)
        return self._today

    def player_key(self, player_id: str) -> int:
        return keyed_hash(self._state.salt, player_id)

    async def start(self, player_id: str, request_id: str, admit: Admit) -> StoredRun:
        key = ("player", player_id)
        await self.refresh()
        while True:
            await self._turn_for(key)
            seen = self._state.head
            if request_id and (run := await self._find_request(key, player_id, request_id)):
                return run
            if len(self._state.open) >= self._max_open_runs:
                raise ResourceExhausted(
                    "SERVER_FULL",
                    f"The server is at its limit of {self._max_open_runs} open runs.",
                    retry_ms=5000,
                    limit=self._max_open_runs,
                )
            start, firsts = admit(self._player_state(player_id))
            if await self._committer.commit(key, [(fact, None) for fact in (*firsts, start)], seen):
                return StoredRun(start)

    async def player_state(self, player_id: str) -> PlayerState:
        await self.refresh()
        await self._turn_for(("player", player_id))
        return self._player_state(player_id)

    def _player_state(self, player_id: str) -> PlayerState:
        state, today = self._state, self.today()
        open_runs = state.open_by_player.get(player_id, ())
        return PlayerState(self.now(), today, open_runs, *state.day_of(player_id, today))

    async def append(self, append: Append, moves: bytes) -> bool:
        await self._turn_for(append.run_id)
        run = self._state.open.get(append.run_id)
        if run is None or run.stored_size != append.offset:
            return False
        return await self._committer.commit(append.run_id, [(append, moves)], self._state.head)

    async def judge(
        self, judgement: Judgement, log: bytes, stored_size: int, *, seen: int | None = None
    ) -> StoredRun:
        run_id = judgement.run_id
        await self._turn_for(run_id)
        run = self._state.open.get(run_id)
        if run is not None and run.stored_size == stored_size:
            seen = self._state.head if seen is None else seen
            if await self._committer.commit(run_id, [(judgement, log)], seen):
                return StoredRun(run.start, judgement, stored_size=stored_size)
        if (run := await self.run(run_id)) is None:
            raise run_not_found(run_id)  # Its player has just been erased.
        return run

    async def add_duel(
        self, parts: Sequence[DuelPart], logs: bytes, firsts: Sequence[Fact]
    ) -> Sequence[DuelPart]:
        key = request_hash = parts[0].request_hash
        facts = [*((fact, None) for fact in firsts), *((part, logs) for part in parts)]
        await self.refresh()
        while True:
            await self._turn_for(key)
            seen = self._state.head
            with self._committer.holding(key):
                stored = await self.duel_of_request(request_hash)
            if stored or self._request_mark(request_hash) in self._state.erased_requests:
                return stored
            if await self._committer.commit(key, facts, seen):
                return parts

    async def duel_of_request(self, request_hash: bytes) -> list[DuelPart]:
        hashed = fact_table.duel_request_key(self._state.salt, request_hash)
        if hashed not in self._state.requests:
            return []
        await self.refresh()  # A pull may end between two parts.
        find = partial(fact_table.find_duel_request, key=hashed, request_hash=request_hash)
        return await self._database.read(find)

    def _request_mark(self, request_hash: bytes) -> int:
        return keyed_hash(self._state.salt, request_hash.hex())

    async def duel(self, some_id: str) -> list[DuelPart]:
        await self.refresh()
        [parts] = await self._database.read(lambda cursor: fact_table.find_duels(cursor, [some_id]))
        return parts

    async def duels_of(
        self, player_id: str, *, before: int | None, limit: int
    ) -> list[tuple[int, list[DuelPart]]]:
        await self.refresh()
        key = self.player_key(player_id)
        return await self._database.read(
            lambda cursor: fact_table.duels_of(cursor, key, before, limit)
        )

    async def decide(self, decision: Decision) -> None:
        key = ("player", decision.player_id)
        await self._turn_for(key)
        if not await self._committer.commit(key, [(decision, None)], self._state.head):
            raise store_unavailable()  # What it rested on has changed, so it must be made anew.

    async def erase(self, player_id: str, moderator: str, *, banned: bool) -> Erasure:
        return await asyncio.shield(self._erase(player_id, moderator, banned))

    async def _erase(self, player_id: str, moderator: str, banned: bool) -> Erasure:
        async with self._committer.alone():
            while self.healthy:
                key, today, seen = self.player_key(player_id), self.today(), self._state.head
                used = self._state.day_of(player_id, today).attempt is not Attempt.FREE
                run_ids = await self._database.read(
                    partial(retention.judged_run_ids, player_key=key)
                )
                duels = await self._database.read(partial(fact_table.parts_of, player_key=key))
                marks = tuple(self._request_mark(part.request_hash) for part in duels)
                day = today if used else None
                erasure = Erasure(key, self.now().wall_ms, moderator, run_ids, banned, day, marks)
                if await self._write_group([Command(key, [(erasure, None)], seen)]) == [True]:
                    return erasure
                await self.refresh()
        raise store_unavailable()

    async def drop(self, dropped: Dropped) -> None:
        """Delete what is no longer kept."""
        await self._database.write(lambda db: retention.drop(db, dropped))

    async def expire(self, run_id: str) -> None:
        await self._turn_for(run_id)
        if run := self._state.open.get(run_id):
            expiry = Expiry(run_id, run.start.player_id, self.now().wall_ms)
            await self._committer.commit(run_id, [(expiry, None)], self._state.head)

    def due_runs(self, limit: int) -> list[StoredRun]:
        """Open runs whose time, with our downtime added, is up."""
        now_ms = self.now().wall_ms
        expired = (
            run
            for run in self._state.due(now_ms)
            if self.register.extended_ms(run.start.started.wall_ms, run.start.due_ms, now_ms)
            <= now_ms
        )
        return list(itertools.islice(expired, limit))

    async def run(self, run_id: str) -> StoredRun | None:
        await self.refresh()
        if self.healthy and (run := self._state.open.get(run_id)):
            return run
        runs = await self._database.read(lambda cursor: fact_table.find_runs(cursor, [run_id]))
        return runs.get(run_id)

    async def log(self, run_id: str) -> bytes | None:
        return await self._database.read(lambda cursor: fact_table.find_log(cursor, run_id))

    async def appends(self, run_id: str) -> list[tuple[Append, bytes]]:
        return await self._database.read(lambda cursor: fact_table.find_appends(cursor, run_id))

    async def decisions(
        self, player_id: str | None, *, before: int | None, limit: int
    ) -> list[tuple[int, Decision | Erasure]]:
        await self.refresh()
        key = None if player_id is None else self.player_key(player_id)
        return await self._database.read(
            lambda cursor: fact_table.find_decisions(cursor, key, before, limit)
        )

    async def runs_of(
        self, player_id: str, *, judged_only: bool, before: int | None, limit: int
    ) -> list[tuple[int, StoredRun]]:
        await self.refresh()
        key = self.player_key(player_id)
        return await self._database.read(
            lambda cursor: fact_table.runs_of(cursor, key, judged_only, before, limit)
        )

    async def head(self) -> int:
        await self.refresh()
        return self._state.head

    async def changes(self, after: int, until: int, *, urgent: bool = False) -> Sequence[Change]:
        behind = self._state.head - after
        if behind <= len(self._recent):
            newest_first = itertools.islice(
                reversed(self._recent), self._state.head - until, behind
            )
            return list(newest_first)[::-1]
        return await self._database.read(
            lambda cursor: fact_table.select(cursor, "seq > ? AND seq <= ?", after, until),
            urgent=urgent,
        )

    async def _find_request(
        self, key: Hashable, player_id: str, request_id: str
    ) -> StoredRun | None:
        state = self._state
        for start in state.open_by_player.get(player_id, ()):
            if start.request_id == request_id:
                return state.open[start.run_id]
        hashed = fact_table.request_key(state.salt, player_id, request_id)
        if hashed not in state.requests:
            return None
        with self._committer.holding(key):
            return await self._database.read(
                lambda cursor: fact_table.find_request(cursor, hashed, player_id, request_id)
            )

    async def _turn_for(self, key: Hashable) -> None:
        await self._committer.turn_for(key)
        if not self.healthy:
            raise store_unavailable()

    async def _load_state(self) -> None:
        """Learn from the file what is durable."""
        self._state = await self._database.write(
            lambda db: LiveState(db, self._calendar, self.now().wall_ms)
        )
        self._recent.clear()
        self._metrics.open_runs.set_function(lambda: len(self._state.open))

    def _write_rows(self, db: DuckDBPyConnection, rows: Sequence[fact_table.Row]) -> None:
        if not (erased := fact_table.erased_players(rows)):
            self._database.append("facts", rows)
            return
        with transaction(db):
            self._database.append("facts", rows)
            for seq, player_key in erased:
                retention.delete_player(db, player_key, before=seq)

    def _take_in(self, seq: int, fact: Fact, log: bytes | None) -> None:
        """Reflect in memory a fact that is in the file."""
        if isinstance(fact, Erasure) or seq != self._state.head + 1:
            self._recent.clear()
        self._state.add(seq, fact, log)
        self._recent.append((seq, fact))

    def _fail(self) -> None:
        if self.healthy:
            self.healthy = False
            self.register.down_since_ms = self.now().wall_ms
