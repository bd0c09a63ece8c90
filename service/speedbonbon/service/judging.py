"""From a replay's outcome and the server's clock to a run's verdict."""

from speedbonbon.engine import ENGINE_VERSION
from speedbonbon.replays.verdict import Reason, Rejection, Result
from speedbonbon.service.clock import Instant, elapsed_ms, steady_elapsed_ms
from speedbonbon.service.facts import Judgement, Start, Status

POLICY = "clock-1"
_DRIFT_PERCENT = 1
_SLACK_MS = 2000


def judge(
    start: Start,
    outcome: Result | Rejection,
    *,
    received: Instant,
    log_hash: bytes,
    claimed_score: int | None,
) -> Judgement:
    status = Status.REJECTED
    if isinstance(outcome, Result):
        status = _by_the_clock(outcome.play_ms, start, received)
        if status is Status.REJECTED:
            outcome = _faster_than_clock(outcome.play_ms, elapsed_ms(start.started, received))
    return Judgement(
        run_id=start.run_id,
        player_id=start.player_id,
        mode=start.mode,
        ruleset=start.ruleset,
        eligible=start.eligible,
        day=start.day,
        status=status,
        judged_ms=received.wall_ms,
        log_hash=log_hash,
        engine_version=ENGINE_VERSION,
        policy=POLICY,
        client_version=start.client_version,
        claimed_score=claimed_score,
        result=outcome if isinstance(outcome, Result) else None,
        rejection=outcome if isinstance(outcome, Rejection) else None,
    )


def fits(play_ms: int, server_ms: int) -> bool:
    return play_ms * 100 <= server_ms * (100 + _DRIFT_PERCENT) + _SLACK_MS * 100


def _by_the_clock(play_ms: int, start: Start, received: Instant) -> Status:
    steady_ms = steady_elapsed_ms(start.started, received)
    most_ms = elapsed_ms(start.started, received)
    if fits(play_ms, most_ms if steady_ms is None else steady_ms):
        return Status.VERIFIED
    if steady_ms is not None and not fits(play_ms, most_ms):
        return Status.REJECTED
    # We were restarted, or our two clocks disagree: the fault may be ours. Nobody needs to look
    # at a run that cannot rank.
    return Status.HELD if start.eligible else Status.VERIFIED


def _faster_than_clock(play_ms: int, server_ms: int) -> Rejection:
    return Rejection(
        Reason.FASTER_THAN_CLOCK,
        None,
        f"The log holds {play_ms / 1000:.1f} s of play, but the run had started only "
        f"{server_ms / 1000:.1f} s before it arrived.",
    )
