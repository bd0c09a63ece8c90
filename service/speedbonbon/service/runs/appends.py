"""Takes a witnessed run's moves and deals its next pairs. A refusal stores and deals nothing."""

from collections import OrderedDict

from speedbonbon.engine.ruleset import Mode
from speedbonbon.replays.fairplay.signals.copied_daily import CHECKPOINTS, fingerprints
from speedbonbon.replays.verdict import Rejection
from speedbonbon.service.base.clock import Instant
from speedbonbon.service.base.errors import FailedPrecondition, InvalidArgument, Unavailable
from speedbonbon.service.base.metrics import ILLEGAL_APPEND, Metrics
from speedbonbon.service.base.replaying import Replayer, check_log_size
from speedbonbon.service.ledger.commands import Commands
from speedbonbon.service.ledger.facts import Append, StoredRun
from speedbonbon.service.ledger.port import Ledger
from speedbonbon.service.runs.clock_check import faster_than_clock, ms_until_possible
from speedbonbon.service.runs.progress import Tape, Trial
from speedbonbon.service.runs.verdict import past_the_deal

_CACHE_BYTES = 256 * 2**20


class Witness:
    def __init__(
        self, ledger: Ledger, commands: Commands, replayer: Replayer, metrics: Metrics
    ) -> None:
        self._metrics = metrics
        self._ledger = ledger
        self._commands = commands
        self._replayer = replayer
        self._tapes: OrderedDict[str, tuple[Tape, int]] = OrderedDict()
        """Each with its weight when it was put in; the least recently used first."""
        self._weight = 0

    async def tape(self, run: StoredRun) -> Tape:
        tape, _ = self._tapes.get(run.start.run_id, (None, 0))
        if tape is not None and len(tape.log) >= run.stored_size:
            return tape
        tape = Tape(run.start, self._replayer.ruleset(run.start.ruleset))
        if run.stored_size:
            appends = await self._ledger.find.appends(run.start.run_id)
            log = b"".join(moves for _, moves in appends)
            trial = await self._try_out(tape, log)
            tape.take(trial, (append for append, _ in appends), self._ledger.state.outages)
        if run.judgement is None:
            self._keep(tape)
        return tape

    async def append(self, tape: Tape, offset: int, moves: bytes, received: Instant) -> bool:
        """False if the run has moved on meanwhile, and the call must be looked at afresh."""
        size = len(tape.log)
        new = _unstored(tape, offset, moves)
        if not new:
            return True
        check_log_size(size + len(new))
        trial = await self._try_out(tape, new)
        if len(tape.log) != size:
            return False
        try:
            _check(tape, trial, received)
        except InvalidArgument:
            self._metrics.count_by_client(
                tape.start.client_version, tape.start.player_id, ILLEGAL_APPEND
            )
            raise
        start, verifier = tape.start, trial.verifier
        append = Append(
            run_id=start.run_id,
            player_id=start.player_id,
            day=start.day,
            offset=size,
            pairs=verifier.pairs,
            game_ms=verifier.last_lock_ms,
            received=received,
            fingerprints=_new_fingerprints(tape, trial),
        )
        if not await self._commands.append(append, new):
            return False
        tape.take(trial, [append], self._ledger.state.outages)
        self._keep(tape)
        return True

    def forget(self, run_id: str) -> None:
        self._weight -= self._tapes.pop(run_id, (None, 0))[1]

    def forget_player(self, player_id: str) -> None:
        for tape, _ in list(self._tapes.values()):
            if tape.start.player_id == player_id:
                self.forget(tape.start.run_id)

    async def _try_out(self, tape: Tape, moves: bytes) -> Trial:
        return await self._replayer.run(len(moves), lambda: tape.try_out(moves), ranked=True)

    def _keep(self, tape: Tape) -> None:
        self.forget(tape.start.run_id)
        self._tapes[tape.start.run_id] = (tape, tape.weight)
        self._weight += tape.weight
        while self._weight > _CACHE_BYTES:
            self.forget(next(iter(self._tapes)))


def diverges(stored_size: int) -> FailedPrecondition:
    return FailedPrecondition(
        "LOG_DIVERGES",
        f"The log must go on from the {stored_size} bytes that are stored. GetRun gives them.",
        committed_size=stored_size,
    )


def _unstored(tape: Tape, offset: int, moves: bytes) -> bytes:
    size = len(tape.log)
    if not 0 <= offset <= size:
        raise FailedPrecondition(
            "LOG_GAP",
            f"{size} bytes are stored, so the offset cannot be {offset}.",
            committed_size=size,
        )
    repeated = tape.log[offset : offset + len(moves)]
    if not moves.startswith(repeated):
        raise diverges(size)
    return moves[len(repeated) :]


def _check(tape: Tape, trial: Trial, received: Instant) -> None:
    size, start, verifier = len(tape.log), tape.start, trial.verifier
    if rejection := past_the_deal(trial.outcome, verifier.pairs, tape.pairs + start.deal_pairs):
        raise FailedPrecondition("NOT_DEALT", rejection.message, committed_size=size)
    if isinstance(trial.outcome, Rejection):
        raise InvalidArgument(
            "ILLEGAL_MOVES",
            trial.outcome.message,
            committed_size=size,
            fault=trial.outcome.reason,
            pair=trial.outcome.pair or 0,
        )
    if verifier.locked_size != size + len(trial.moves):
        raise InvalidArgument(
            "NO_FINAL_LOCK", "An append must end with a lock.", committed_size=size
        )
    if faster_than_clock(verifier.last_lock_ms, start.started, received):
        raise Unavailable(
            "AHEAD_OF_CLOCK",
            "These moves are ahead of the server's clock. Send them again later.",
            retry_ms=ms_until_possible(verifier.last_lock_ms, start.started, received),
            committed_size=size,
        )


def _new_fingerprints(tape: Tape, trial: Trial) -> dict[int, int]:
    passed = [pair for pair in CHECKPOINTS if tape.pairs < pair <= trial.verifier.pairs]
    if tape.start.mode is not Mode.DAILY or not passed:
        return {}
    found = fingerprints(tape.trace + trial.trace)
    return {pair: found[pair] for pair in passed if pair in found}
