"""The ledger in the service's own DuckDB file.

Only the event loop touches the state in memory, and the committer keeps commands on one run or
player apart. So uniqueness needs no index.
"""

import asyncio
import contextlib
import itertools
import time
from collections import deque
from collections.abc import Hashable, Mapping, Sequence
from datetime import date

import structlog
from duckdb import DuckDBPyConnection

from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.service.announcements import announce
from speedbonbon.service.clock import Clock, Instant, steady_elapsed_ms
from speedbonbon.service.days import Calendar
from speedbonbon.service.errors import (
    ResourceExhausted,
    StartupError,
    Unavailable,
    run_not_found,
    store_unavailable,
)
from speedbonbon.service.facts import (
    Append,
    Change,
    Decision,
    Erasure,
    Expiry,
    Judgement,
    Outage,
    StoredRun,
)
from speedbonbon.service.ledger import Admit, Attempt, PlayerState
from speedbonbon.service.metrics import Metrics
from speedbonbon.service.register import Register
from speedbonbon.service.store import fact_table, retention
from speedbonbon.service.store.committer import Committer, Written
from speedbonbon.service.store.database import Database, transaction
from speedbonbon.service.store.live_state import LiveState, load_register
from speedbonbon.service.store.schema import write_meta

_RECENT_CHANGES = 16_384
_CLOCK_STEP_MS = 2000

log = structlog.get_logger()


class EmbeddedLedger:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        calendar: Calendar,
        metrics: Metrics,
        *,
        max_open_runs: int,
    ) -> None:
        self._database = database
        self._calendar = calendar
        self._metrics = metrics
        self._max_open_runs = max_open_runs
        self.now = clock.now
        self.register = Register()
        self.healthy = False
        self._state: LiveState
        self._today = date.min
        self._last_beat: Instant = clock.now()
        self._recent: deque[Change] = deque(maxlen=_RECENT_CHANGES)
        self._committer = Committer(self._write_group)
        metrics.queue_depth.labels("commits").set_function(self._committer.depth)

    async def open(self, rulesets: Mapping[str, Ruleset]) -> None:
        try:
            # Before anything is written: a server that refuses to start is still down.
            (await self._database.read(load_register)).check_rulesets(rulesets)
            await self._load(down_since_ms=None)
        except Unavailable as error:
            raise StartupError(f"Cannot write to the database: {error.__cause__}") from error
        self._metrics.open_runs.set_function(lambda: len(self._state.open))

    async def close(self) -> None:
        async with self._committer.alone():
            if self.healthy:
                with contextlib.suppress(Unavailable):
                    await self._heartbeat()
            self.healthy = False

    @property
    def epoch(self) -> str:
        return self._state.epoch

    def today(self) -> date:
        by_clock = self._calendar.day_at(self.now().wall_ms)
        self._today = max(self._today, by_clock, self.register.latest_day)
        return self._today

    def player_key(self, player_id: str) -> int:
        return fact_table.keyed_hash(self._state.salt, player_id)

    async def start(self, player_id: str, request_id: str, admit: Admit) -> StoredRun:
        key = ("player", player_id)
        await self._turn_for(key)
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
        await self._committer.commit(key, [(fact, None) for fact in (*firsts, start)])
        return StoredRun(start)

    async def player_state(self, player_id: str) -> PlayerState:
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
        await self._committer.commit(append.run_id, [(append, moves)])
        return True

    async def judge(self, judgement: Judgement, log: bytes, stored_size: int) -> StoredRun:
        await self._turn_for(judgement.run_id)
        run = self._state.open.get(judgement.run_id)
        if run is None:
            return await self._ended(judgement.run_id)
        if run.stored_size != stored_size:
            return run
        await self._committer.commit(judgement.run_id, [(judgement, log)])
        return StoredRun(run.start, judgement, stored_size=stored_size)

    async def decide(self, decision: Decision) -> None:
        key = ("player", decision.player_id)
        await self._turn_for(key)
        await self._committer.commit(key, [(decision, None)])

    async def erase(self, player_id: str, moderator: str, *, banned: bool) -> Erasure:
        return await asyncio.shield(self._erase(player_id, moderator, banned))

    async def _erase(self, player_id: str, moderator: str, banned: bool) -> Erasure:
        async with self._committer.alone():
            if not self.healthy:
                raise store_unavailable()
            state, key, today = self._state, self.player_key(player_id), self.today()
            run_ids = await self._database.write(lambda db: retention.judged_run_ids(db, key))
            used = state.day_of(player_id, today).attempt is not Attempt.FREE
            day = today if used else None
            erasure = Erasure(key, self.now().wall_ms, moderator, run_ids, banned, day)

            def replace_facts(db: DuckDBPyConnection) -> None:
                row = fact_table.row_of(state.head + 1, erasure, None, state.salt)
                with transaction(db):
                    retention.delete_player(db, key)
                    self._database.append("facts", [row])

            try:
                await self._database.write(replace_facts)
            except Unavailable:
                self._fail()
                raise
            state.forget(player_id)
            state.add(erasure, None)
            self._recent.clear()
            announce(erasure, self._metrics)
            return erasure

    async def expire(self, run_id: str) -> None:
        await self._turn_for(run_id)
        if run := self._state.open.get(run_id):
            expiry = Expiry(run_id, run.start.player_id, self.now().wall_ms)
            await self._committer.commit(run_id, [(expiry, None)])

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
        key = None if player_id is None else self.player_key(player_id)
        return await self._database.read(
            lambda cursor: fact_table.find_decisions(cursor, key, before, limit)
        )

    async def runs_of(
        self, player_id: str, *, judged_only: bool, before: int | None, limit: int
    ) -> list[tuple[int, StoredRun]]:
        key = self.player_key(player_id)
        return await self._database.read(
            lambda cursor: fact_table.runs_of(cursor, key, judged_only, before, limit)
        )

    async def head(self) -> int:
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

    async def tend(self) -> None:
        """Call every second or so: notes that we are alive, or recovers from a failure."""
        if not self.healthy:
            async with self._committer.alone():
                pass  # Commands that were queued before the failure must fail first.
            await self._database.reopen()
            await self._load(down_since_ms=self.register.down_since_ms)
            log.info("store recovered")
            return
        before, now = self._last_beat, self.now()
        self._last_beat = now
        step_ms = now.wall_ms - before.wall_ms - (steady_elapsed_ms(before, now) or 0)
        if step_ms > _CLOCK_STEP_MS:
            # The machine slept or its clock jumped. Either way, players did not get that time.
            await self._turn_for(Outage)
            await self._committer.commit(
                Outage, [(Outage(now.wall_ms - step_ms, now.wall_ms), None)]
            )
        try:
            await self._heartbeat()
        except Unavailable:
            async with self._committer.alone():
                self._fail()
            raise

    async def _heartbeat(self) -> None:
        alive_ms, floor = self.now().wall_ms, self._state.open_floor
        await self._database.write(lambda db: write_meta(db, alive_ms=alive_ms, open_floor=floor))

    async def _load(self, *, down_since_ms: int | None) -> None:
        """Learn from the file what is durable, and record how long we were down."""
        # A cheap write first: on a disk that is still full, loading would be in vain.
        await self._database.write(lambda db: write_meta(db, opened_ms=self.now().wall_ms))
        state = await self._database.write(
            lambda db: LiveState(db, self._calendar, self.now().wall_ms)
        )
        self._state = state
        self._recent.clear()
        down_since_ms = state.alive_ms if down_since_ms is None else down_since_ms
        self._last_beat = now = self.now()
        if down_since_ms is not None and down_since_ms < now.wall_ms:
            await self._write([(Outage(down_since_ms, now.wall_ms), None)])
        await self._heartbeat()
        self.register = state.register
        self.healthy = True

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

    async def _ended(self, run_id: str) -> StoredRun:
        run = await self.run(run_id)
        if run is None:
            raise run_not_found(run_id)  # Its player has just been erased.
        return run

    async def _turn_for(self, key: Hashable) -> None:
        await self._committer.turn_for(key)
        if not self.healthy:
            raise store_unavailable()

    async def _write_group(self, facts: Sequence[Written]) -> bool:
        try:
            if self.healthy:
                await self._write(facts)
                return True
        except Exception as error:
            if not isinstance(error, Unavailable):
                log.exception("commit failed")
            self._fail()
        return False

    async def _write(self, facts: Sequence[Written]) -> None:
        state = self._state
        rows = [
            fact_table.row_of(seq, fact, moves, state.salt)
            for seq, (fact, moves) in enumerate(facts, state.head + 1)
        ]
        began = time.perf_counter()
        await self._database.write(lambda _: self._database.append("facts", rows))
        self._metrics.commit_seconds.observe(time.perf_counter() - began)
        for fact, moves in facts:
            state.add(fact, moves)
            self._recent.append((state.head, fact))
            announce(fact, self._metrics)

    def _fail(self) -> None:
        """A failed commit may be durable after all, so nothing in memory can be trusted."""
        if self.healthy:
            self.healthy = False
            self.register.down_since_ms = self.now().wall_ms
