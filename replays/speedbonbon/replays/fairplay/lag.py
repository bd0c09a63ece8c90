"""Signals from the server's times of a witnessed run: game time against real time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from speedbonbon.replays.fairplay.signals import Measurement, Signal
from speedbonbon.replays.trace import read_trace

_WINDOW_PAIRS = 4
_WINDOW_MS = 4000
_LAG_SHARE = 0.15
_JITTER_MS = 250
_FEWEST_SLOW_WINDOWS = 6
_DRIFT = 1.01


class Receipt(NamedTuple):
    """The arrival of an append."""

    pairs: int
    game_ms: int
    """Of the last lock."""
    server_ms: int
    """Since the start of the run."""
    interrupted: bool
    """The service was down, or its clock in doubt, since the receipt before."""


def measure_lag(
    receipts: Sequence[Receipt], trace: bytes | bytearray, deal_pairs: int
) -> list[Measurement]:
    turns = read_trace(trace)
    found = (
        slow_motion(receipts, turns["paused_ms"].tolist()),
        fast_forward(receipts, turns["appears_ms"].tolist(), deal_pairs),
    )
    return [measurement for measurement in found if measurement]


def slow_motion(receipts: Sequence[Receipt], paused_ms: Sequence[int]) -> Measurement | None:
    """The share of the pairs that lie in windows in which the game fell behind real time.

    A window counts the same however far it lags, so a long stop is one window and no more, and
    none makes up for another.
    """
    windows = list(_windows(receipts))
    if len(windows) < _FEWEST_SLOW_WINDOWS:
        return None
    slow = [(start, end) for start, end in windows if _lags(start, end)]
    pairs = sum(end.pairs - start.pairs for start, end in windows)
    share = sum(end.pairs - start.pairs for start, end in slow) / pairs
    game_s = sum(end.game_ms - start.game_ms for start, end in slow) / 1000
    real_s = sum(end.server_ms - start.server_ms for start, end in slow) / 1000
    paused_s = sum(sum(paused_ms[start.pairs : end.pairs]) for start, end in slow) / 1000
    evidence = (
        f"In {len(slow)} of {len(windows)} windows the game fell behind: {game_s:.0f} s of play "
        f"took {real_s:.0f} s, of which the log shows {paused_s:.0f} s as pauses."
    )
    return Measurement(Signal.SLOW_MOTION, share * (len(slow) >= _FEWEST_SLOW_WINDOWS), evidence)


def fast_forward(
    receipts: Sequence[Receipt], appears_ms: Sequence[int], deal_pairs: int
) -> Measurement | None:
    """The most seconds by which play outran the time since its first pair was dealt.

    The check against the start of the run cannot see this: a client may wait, and then spend the
    banked time on a game that a program plays at once.
    """
    best: tuple[float, int, int] | None = None
    # For each deal so far: its first new pair, and how far game time may be ahead of the server's.
    tightest: tuple[float, int] | None = None
    dealt = deal_pairs
    for receipt in receipts:
        if receipt.interrupted:
            tightest = None
        if tightest is not None:
            ahead_ms = receipt.game_ms - _DRIFT * receipt.server_ms - tightest[0]
            best = max(best or (0.0, 0, 0), (ahead_ms, tightest[1], receipt.pairs))
        if dealt < len(appears_ms):
            allowed = (appears_ms[dealt] - _DRIFT * receipt.server_ms, dealt + 1)
            tightest = min(tightest or allowed, allowed)
        dealt = receipt.pairs + deal_pairs
    if best is None:
        return None
    seconds, first, last = best[0] / 1000, best[1], best[2]
    evidence = f"Pairs {first} to {last} arrived {seconds:.1f} s sooner than they can be played."
    return Measurement(Signal.FAST_FORWARD, seconds, evidence)


def _windows(receipts: Sequence[Receipt]) -> Iterator[tuple[Receipt, Receipt]]:
    """They begin with the first append: before it, a client may be loading or counting down."""
    start = None
    for end in receipts:
        if start is None or end.interrupted:
            start = end
        elif end.pairs - start.pairs >= _WINDOW_PAIRS and end.game_ms - start.game_ms >= _WINDOW_MS:
            yield start, end
            start = end


def _lags(start: Receipt, end: Receipt) -> bool:
    game_ms = end.game_ms - start.game_ms
    return end.server_ms - start.server_ms > game_ms * (1 + _LAG_SHARE) + _JITTER_MS
