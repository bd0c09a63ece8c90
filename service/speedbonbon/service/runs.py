"""A run after its start: who may see it, and its one verdict."""

import hashlib

from speedbonbon.engine.ruleset import Mode
from speedbonbon.replays.log import EMPTY_LOG
from speedbonbon.replays.verifier import verify
from speedbonbon.service.callers import Caller, Role
from speedbonbon.service.errors import (
    AlreadyExists,
    FailedPrecondition,
    InvalidArgument,
    NotFound,
    PermissionDenied,
    quoted,
)
from speedbonbon.service.facts import RUN_ID, Judgement, Start, StoredRun
from speedbonbon.service.judging import judge
from speedbonbon.service.ledger import Ledger
from speedbonbon.service.replaying import Replayer, check_log_size
from speedbonbon.service.schedule import Schedule


class Runs:
    def __init__(self, ledger: Ledger, schedule: Schedule, replayer: Replayer) -> None:
        self._ledger = ledger
        self._schedule = schedule
        self._replayer = replayer

    async def submit(
        self, player_id: str, run_id: str, log: bytes, claimed_score: int | None
    ) -> Judgement:
        received = self._ledger.now()
        check_log_size(log)
        run = await self.own(player_id, run_id)
        log = log or EMPTY_LOG
        log_hash = hashlib.sha256(log).digest()
        if run.judgement is None and not self._schedule.has_expired(run):
            start = run.start
            ruleset = self._replayer.ruleset(start.ruleset)
            outcome = await self._replayer.run(
                len(log),
                lambda: verify(ruleset, start.mode, start.seed, log, claimed_score),
                ranked=True,
            )
            judgement = judge(
                start, outcome, received=received, log_hash=log_hash, claimed_score=claimed_score
            )
            run = await self._ledger.judge(judgement, log)
        if run.judgement is None:
            raise FailedPrecondition(
                "RUN_EXPIRED", "The run expired before its log arrived.", run_id=run_id
            )
        if run.judgement.log_hash != log_hash:
            raise AlreadyExists(
                "RUN_ALREADY_JUDGED", "The run has a verdict on another log.", run_id=run_id
            )
        return run.judgement

    async def own(self, player_id: str, run_id: str) -> StoredRun:
        run = await self._find(run_id)
        if run is None or run.start.player_id != player_id:
            raise _not_found(run_id)
        return run

    async def visible(self, caller: Caller, run_id: str) -> StoredRun:
        run = await self._find(run_id)
        if run is None or not (
            run.start.player_id == caller.player_id
            or (run.judgement is not None and caller.sees_all_judged_runs)
        ):
            raise _not_found(run_id)
        return run

    async def replay(self, caller: Caller, run_id: str) -> tuple[Start, Judgement, bytes]:
        run = await self._find(run_id)
        if run is None or (run.judgement is None and run.start.player_id != caller.player_id):
            raise _not_found(run_id)
        if run.judgement is None:
            raise FailedPrecondition(
                "RUN_NOT_JUDGED", "No log has been submitted for this run.", run_id=run_id
            )
        if not self.shows_seed(caller, run.start):
            raise PermissionDenied(
                "DAY_NOT_FINAL",
                f"The replays of {run.start.day} open when its last run has expired.",
                final_time_ms=self._schedule.final_ms(run.start.day),
            )
        log = await self._ledger.log(run.start.run_id)
        if log is None:
            raise NotFound("LOG_DROPPED", "The log of this rejected run is no longer kept.")
        return run.start, run.judgement, log

    def shows_seed(self, caller: Caller, start: Start) -> bool:
        """A daily's seed or log would give its pairs to those who have yet to play."""
        return (
            start.mode is not Mode.DAILY
            or start.player_id == caller.player_id
            or Role.MODERATOR in caller.roles
            or self._schedule.is_final(start.day)
        )

    async def _find(self, run_id: str) -> StoredRun | None:
        if not run_id:
            raise InvalidArgument("RUN_ID_MISSING", "Set `run_id` to the id that StartRun gave.")
        return await self._ledger.run(run_id) if RUN_ID.fullmatch(run_id) else None


def _not_found(run_id: str) -> NotFound:
    # The same for another's run as for none, so that nobody learns of an open run.
    return NotFound("RUN_NOT_FOUND", f"There is no run {quoted(run_id)} that you may use.")
