"""A run after its start: who may see it, its appends, and its one verdict."""

from speedbonbon.engine.ruleset import Mode
from speedbonbon.replays.log import EMPTY_LOG
from speedbonbon.service.access.callers import Caller, Role
from speedbonbon.service.base.clock import Instant
from speedbonbon.service.base.errors import (
    AlreadyExists,
    FailedPrecondition,
    InvalidArgument,
    NotFound,
    PermissionDenied,
    run_not_found,
)
from speedbonbon.service.base.hashing import hash_of
from speedbonbon.service.base.ids import RUN_ID
from speedbonbon.service.base.replaying import check_log_size
from speedbonbon.service.ledger.commands import Commands
from speedbonbon.service.ledger.facts import Judgement, StoredRun
from speedbonbon.service.ledger.port import Ledger
from speedbonbon.service.ledger.schedule import Schedule
from speedbonbon.service.runs.appends import Witness, diverges
from speedbonbon.service.runs.judging import Referee
from speedbonbon.service.runs.progress import Tape
from speedbonbon.service.runs.verdict import Submission


class Runs:
    def __init__(
        self,
        ledger: Ledger,
        commands: Commands,
        schedule: Schedule,
        referee: Referee,
        witness: Witness,
    ) -> None:
        self._ledger = ledger
        self._commands = commands
        self._schedule = schedule
        self._referee = referee
        self._witness = witness

    async def append(self, player_id: str, run_id: str, offset: int, moves: bytes) -> Tape:
        check_log_size(len(moves))
        while True:
            run = await self.own(player_id, run_id)
            received = self._ledger.now()
            if not run.start.witnessed:
                message = "Only a run that was started as witnessed takes appends."
                raise FailedPrecondition("NOT_WITNESSED", message, run_id=run_id)
            self.check_open(run)
            tape = await self._witness.tape(run)
            if await self._witness.append(tape, offset, moves, received):
                return tape

    async def submit(
        self, player_id: str, run_id: str, log: bytes, claimed_score: int | None
    ) -> Judgement:
        check_log_size(len(log))
        run = await self.own(player_id, run_id)
        # Only now: looking the run up has also set a replica's clock by the ledger's.
        received = self._ledger.now()
        while run.judgement is None:
            self.check_open(run)
            run = await self._judge(run, log, claimed_score, received)
        if not log and run.start.witnessed:
            log = bytes((await self._witness.tape(run)).log)
        if run.judgement.log_hash != hash_of(log or EMPTY_LOG):
            raise AlreadyExists(
                "RUN_ALREADY_JUDGED", "The run has a verdict on another log.", run_id=run_id
            )
        return run.judgement

    async def close_expired(self, run: StoredRun) -> None:
        """What the server has witnessed counts, even if the player never came back."""
        if run.start.witnessed:
            await self._judge(run, b"", None, self._ledger.now())
        else:
            await self._commands.expire(run.start.run_id)

    def check_open(self, run: StoredRun) -> None:
        run_id = run.start.run_id
        if run.judgement is not None:
            raise FailedPrecondition("RUN_NOT_OPEN", "The run has its verdict.", run_id=run_id)
        if self._schedule.has_expired(run):
            raise FailedPrecondition("RUN_EXPIRED", "The run has expired.", run_id=run_id)

    async def own(self, player_id: str, run_id: str) -> StoredRun:
        run = await self._find(run_id)
        if run is None or run.start.player_id != player_id:
            raise run_not_found(run_id)
        return run

    async def judged(self, run_id: str) -> tuple[StoredRun, Judgement]:
        run = await self._find(run_id)
        if run is None or run.judgement is None:
            raise run_not_found(run_id)
        return run, run.judgement

    async def visible(self, caller: Caller, run_id: str) -> StoredRun:
        run = await self._find(run_id)
        if run is None or not (
            run.start.player_id == caller.player_id
            or (run.judgement is not None and caller.sees_all_judged_runs)
        ):
            raise run_not_found(run_id)
        return run

    async def replay(self, caller: Caller, run_id: str) -> tuple[StoredRun, Judgement, bytes]:
        run = await self._find(run_id)
        own = run is not None and run.start.player_id == caller.player_id
        if run is None or (run.judgement is None and not own):
            raise run_not_found(run_id)
        if run.judgement is None:
            message = "No log has been submitted for this run."
            raise FailedPrecondition("RUN_NOT_JUDGED", message, run_id=run_id)
        if not own and not self.shows_seed(caller, run):
            raise PermissionDenied(
                "DAY_NOT_FINAL",
                f"The replays of {run.start.day} open when its last run has expired.",
                final_time_ms=self._schedule.final_ms(run.start.day),
            )
        log = await self._ledger.find.log(run.start.run_id)
        if log is None:
            raise NotFound("LOG_DROPPED", "The log of this rejected run is no longer kept.")
        return run, run.judgement, log

    def shows_seed(self, caller: Caller, run: StoredRun) -> bool:
        """A daily's seed or log would give its pairs to those who have yet to play."""
        start = run.start
        if start.witnessed and run.judgement is None:
            return False
        return (
            start.mode is not Mode.DAILY
            or (start.player_id == caller.player_id and not start.required.needs_witness)
            or Role.MODERATOR in caller.roles
            or self._schedule.is_final(start.day)
        )

    async def _judge(
        self, run: StoredRun, log: bytes, claimed_score: int | None, received: Instant
    ) -> StoredRun:
        stored, receipts = b"", []
        if run.start.witnessed:
            tape = await self._witness.tape(run)
            stored, receipts = bytes(tape.log), list(tape.receipts)
            if log and not log.startswith(stored):
                raise diverges(len(stored))
        log = log or stored or EMPTY_LOG
        submission = Submission(run.start, log, claimed_score, received, receipts)
        run = await self._referee.settle(submission, len(stored))
        if run.judgement is not None:
            self._witness.forget(run.start.run_id)
        return run

    async def _find(self, run_id: str) -> StoredRun | None:
        if not run_id:
            raise InvalidArgument("RUN_ID_MISSING", "Set `run_id` to the id that StartRun gave.")
        return await self._ledger.find.run(run_id) if RUN_ID.fullmatch(run_id) else None
