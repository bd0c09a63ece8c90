"""From a replay's outcome, the signals and the server's clock to a run's verdict."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from speedbonbon.engine import ENGINE_VERSION
from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.replays.fairplay.copying import fingerprints
from speedbonbon.replays.fairplay.lag import Receipt, measure_lag
from speedbonbon.replays.fairplay.pace import measure_pace
from speedbonbon.replays.fairplay.policy import Policy
from speedbonbon.replays.fairplay.shopping import seed_shopping
from speedbonbon.replays.fairplay.signals import Consequence, Flag, Measurement, Signal
from speedbonbon.replays.log import LogKind
from speedbonbon.replays.trace_record import RECORD_BYTES
from speedbonbon.replays.verdict import Reason, Rejection, Result
from speedbonbon.replays.verifier import verify
from speedbonbon.service.base.clock import Instant, elapsed_ms, steady_elapsed_ms
from speedbonbon.service.ledger.facts import Judgement, Start, Status

_DRIFT_PERCENT = 1
_SLACK_MS = 2000


class Submission(NamedTuple):
    start: Start
    log: bytes
    claimed_score: int | None
    received: Instant
    receipts: Sequence[Receipt] = ()
    """The appends of a witnessed run."""


class Examined(NamedTuple):
    """All that one run shows by itself."""

    outcome: Result | Rejection
    measurements: list[Measurement]
    fingerprints: dict[int, int]


def examine(ruleset: Ruleset, submission: Submission) -> Examined:
    start, log, claimed_score, received, receipts = submission
    trace = bytearray()
    outcome = verify(ruleset, start.mode, start.seed, log, claimed_score, trace)
    if start.witnessed:
        dealt = (receipts[-1].pairs if receipts else 0) + start.deal_pairs
        outcome = past_the_deal(outcome, len(trace) // RECORD_BYTES, dealt) or outcome
    if isinstance(outcome, Rejection):
        return Examined(outcome, [], {})
    if is_surely_too_fast(outcome.play_ms, start, received):
        server_ms = elapsed_ms(start.started, received)
        return Examined(_faster_than_clock(outcome.play_ms, server_ms), [], {})
    measurements = measure_pace(trace)
    if start.witnessed:
        measurements += measure_lag(receipts, trace, start.deal_pairs)
    if shopping := seed_shopping(start.started_before, start.played_before):
        measurements.append(shopping)
    return Examined(outcome, measurements, fingerprints(trace) if start.mode is Mode.DAILY else {})


def past_the_deal(outcome: Result | Rejection, legal_pairs: int, dealt: int) -> Rejection | None:
    """This goes before any other fault of such a lock, which would tell about undealt pairs."""
    if isinstance(outcome, Rejection) and outcome.reason is Reason.MALFORMED_LOG:
        return None
    failed_pair = outcome.pair if isinstance(outcome, Rejection) else None
    if (failed_pair or legal_pairs) <= dealt:
        return None
    message = f"Pair {dealt + 1} was played before the server had dealt it."
    return Rejection(Reason.NOT_DEALT, dealt + 1, message)


def is_surely_too_fast(play_ms: int, start: Start, received: Instant) -> bool:
    """True only if both our clocks say so, within one boot."""
    return start.started.boot == received.boot and not _fits(
        play_ms, elapsed_ms(start.started, received)
    )


def ms_until_possible(play_ms: int, start: Start, received: Instant) -> int:
    least_ms = (play_ms - _SLACK_MS) * 100 // (100 + _DRIFT_PERCENT) + 1
    return least_ms - elapsed_ms(start.started, received)


def can_rank(submission: Submission) -> bool:
    start = submission.start
    return start.eligible and (
        not start.required.needs_inputs or submission.log.startswith(LogKind.INPUT.header)
    )


class Judge:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self._policy_id = policy.fingerprint()

    def verdict(self, submission: Submission, examined: Examined) -> Judgement:
        start, outcome, eligible = submission.start, examined.outcome, can_rank(submission)
        flags = self.policy.flags(examined.measurements)
        if isinstance(outcome, Result):
            flags += _circumstances(submission, outcome)
        actions = [flag.action for flag in flags]
        if Consequence.REJECT in actions:
            outcome = Rejection(
                Reason.INHUMAN_SPEED, None, "The pairs were played faster than a person can."
            )
        status = Status.VERIFIED
        if isinstance(outcome, Rejection):
            status = Status.REJECTED
        elif eligible and Consequence.HOLD in actions:  # Nobody need look at what cannot rank.
            status = Status.HELD
        return Judgement(
            run_id=start.run_id,
            player_id=start.player_id,
            mode=start.mode,
            ruleset=start.ruleset,
            eligible=eligible,
            day=start.day,
            status=status,
            received=submission.received,
            log_hash=hash_of(submission.log),
            engine_version=ENGINE_VERSION,
            policy=self._policy_id,
            client_version=start.client_version,
            claimed_score=submission.claimed_score,
            result=outcome if isinstance(outcome, Result) else None,
            rejection=outcome if isinstance(outcome, Rejection) else None,
            seed=start.seed,
            started_ms=start.started.wall_ms,
            first_attempt=start.mode is Mode.DAILY and start.eligible,
            witnessed=start.witnessed,
            measured={found.signal: round(found.value, 4) for found in examined.measurements},
            flags=tuple(flags),
            fingerprints=examined.fingerprints,
        )


def hash_of(log: bytes) -> bytes:
    return hashlib.sha256(log).digest()


def _fits(play_ms: int, server_ms: int) -> bool:
    return play_ms * 100 <= server_ms * (100 + _DRIFT_PERCENT) + _SLACK_MS * 100


def _circumstances(submission: Submission, result: Result) -> list[Flag]:
    start, flags = submission.start, []
    server_ms = steady_elapsed_ms(start.started, submission.received)
    if server_ms is None:
        server_ms = elapsed_ms(start.started, submission.received)
    if not _fits(result.play_ms, server_ms):
        evidence = (
            f"{result.play_ms / 1000:.1f} s of play arrived after {server_ms / 1000:.1f} s, but "
            "the server was restarted or its clock stepped in between."
        )
        ahead_s = (result.play_ms - server_ms) / 1000
        flags.append(Flag(Signal.SERVER_CLOCK, Consequence.HOLD, ahead_s, evidence))
    if start.attempt_returned:
        evidence = "A moderator gave the attempt back after pairs of this daily had been dealt."
        flags.append(Flag(Signal.RETURNED_ATTEMPT, Consequence.HOLD, 1, evidence))
    return flags


def _faster_than_clock(play_ms: int, server_ms: int) -> Rejection:
    return Rejection(
        Reason.FASTER_THAN_CLOCK,
        None,
        f"The log holds {play_ms / 1000:.1f} s of play, but the run had started only "
        f"{server_ms / 1000:.1f} s before it arrived.",
    )
