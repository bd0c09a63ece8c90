"""Whether a log's time of play fits into the time that the server has seen pass."""

from speedbonbon.replays.verdict import Reason, Rejection
from speedbonbon.service.base.clock import Instant, elapsed_ms, steady_elapsed_ms

_DRIFT_PERCENT = 1
_SLACK_MS = 2000


def faster_than_clock(play_ms: int, started: Instant, received: Instant) -> Rejection | None:
    """Only if both our clocks say so, within one boot."""
    server_ms = elapsed_ms(started, received)
    if started.boot != received.boot or _fits(play_ms, server_ms):
        return None
    return Rejection(
        Reason.FASTER_THAN_CLOCK,
        None,
        f"The log holds {play_ms / 1000:.1f} s of play, but the run had started only "
        f"{server_ms / 1000:.1f} s before it arrived.",
    )


def too_soon(play_ms: int, started: Instant, received: Instant) -> tuple[int, int] | None:
    """The time of play and ours, if it does not fit by the better of our clocks."""
    server_ms = steady_elapsed_ms(started, received)
    if server_ms is None:
        server_ms = elapsed_ms(started, received)
    return None if _fits(play_ms, server_ms) else (play_ms, server_ms)


def ms_until_possible(play_ms: int, started: Instant, received: Instant) -> int:
    least_ms = (play_ms - _SLACK_MS) * 100 // (100 + _DRIFT_PERCENT) + 1
    return least_ms - elapsed_ms(started, received)


def _fits(play_ms: int, server_ms: int) -> bool:
    return play_ms * 100 <= server_ms * (100 + _DRIFT_PERCENT) + _SLACK_MS * 100
