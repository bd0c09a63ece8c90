"""Signals from the server's times of a witnessed run: game time against real time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from speedbonbon.replays.fairplay.signals import Measurement, Signal
from speedbonbon.replays.trace import read_trace

FEWEST_SLOW_WINDOWS = 5
ORDINARY_STOPS = 4

# Short windows give a short run enough of them. Long ones find a pause every few pairs.
_WINDOW_PAIRS = (4, 10)
_WINDOW_MS = 3000
_LAG_SHARE = 0.15
_JITTER_MS = 250
_STOP_MS = 1000
_STOP_CONTRAST = 3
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


class _Span(NamedTuple):
    """Some pairs, and how long they took by each account."""

    pairs: int
    game_ms: int
    real_ms: int
    paused_ms: int

    @property
    def lag_ms(self) -> int:
        return self.real_ms - self.game_ms

    @property
    def is_slow(self) -> bool:
        return self.lag_ms > self.game_ms * _LAG_SHARE + _JITTER_MS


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

    A window counts the same however far it lags, and none makes up for another. It is 0 while the
    slow windows are few.
    """
    spans = _without_ordinary_stops(_between_receipts(receipts, paused_ms))
    cuts = [_windows(spans, pairs) for pairs in _WINDOW_PAIRS]
    if len(cuts[0]) < FEWEST_SLOW_WINDOWS:
        return None
    windows = max(cuts, key=_slow_share)
    slow = [window for window in windows if window.is_slow]
    total = _joined(slow)
    evidence = (
        f"In {len(slow)} of {len(windows)} windows the game fell behind: "
        f"{total.game_ms / 1000:.0f} s of play took {total.real_ms / 1000:.0f} s, "
        f"of which the log shows {total.paused_ms / 1000:.0f} s as pauses."
    )
    return Measurement(Signal.SLOW_MOTION, _slow_share(windows), evidence)


def _between_receipts(receipts: Sequence[Receipt], paused_ms: Sequence[int]) -> list[_Span]:
    """They begin with the first append: before it, a client may be loading or counting down."""
    return [
        _Span(
            end.pairs - start.pairs,
            end.game_ms - start.game_ms,
            end.server_ms - start.server_ms,
            sum(paused_ms[start.pairs : end.pairs]),
        )
        for start, end in pairwise(receipts)
        if not end.interrupted
    ]


def _without_ordinary_stops(spans: list[_Span]) -> list[_Span]:
    """Sleep, a tunnel or a pause stands out from the play around it. Slow motion does not."""
    lags_ms = [0, *(span.lag_ms for span in spans), 0]
    stops = [
        index
        for index, span in enumerate(spans)
        if span.lag_ms >= _STOP_MS
        and span.lag_ms >= _STOP_CONTRAST * max(lags_ms[index], lags_ms[index + 2])
    ]
    excused = stops[:ORDINARY_STOPS]
    return [span for index, span in enumerate(spans) if index not in excused]


def _windows(spans: list[_Span], least_pairs: int) -> list[_Span]:
    windows = []
    first = pairs = game_ms = 0
    for stop, span in enumerate(spans, 1):
        pairs += span.pairs
        game_ms += span.game_ms
        if pairs >= least_pairs and game_ms >= _WINDOW_MS:
            windows.append(_joined(spans[first:stop]))
            first, pairs, game_ms = stop, 0, 0
    return windows


def _joined(spans: list[_Span]) -> _Span:
    return _Span(*map(sum, zip(*spans, strict=True))) if spans else _Span(0, 0, 0, 0)


def _slow_share(windows: list[_Span]) -> float:
    slow = [window.pairs for window in windows if window.is_slow]
    if len(slow) < FEWEST_SLOW_WINDOWS:
        return 0
    return sum(slow) / sum(window.pairs for window in windows)


def fast_forward(
    receipts: Sequence[Receipt], appears_ms: Sequence[int], deal_pairs: int
) -> Measurement | None:
    """The most seconds by which a stretch of play outran the time since its first pair was dealt.

    The check against the start of the run cannot see this: a client may wait, and then spend the
    banked time on a game that a program plays at once. A slow network only makes the value less.
    """
    leads: list[tuple[float, int, int]] = []
    # Of the deals so far, the one that lets game time be least ahead of ours, and its first pair.
    tightest: tuple[float, int] | None = None
    dealt = deal_pairs
    for receipt in receipts:
        server_ms = _DRIFT * receipt.server_ms
        if receipt.interrupted:
            tightest = None
        if tightest is not None and receipt.pairs >= tightest[1]:
            allowed_ms, first = tightest
            leads.append((receipt.game_ms - server_ms - allowed_ms, first, receipt.pairs))
        if dealt < len(appears_ms):
            allowance = (appears_ms[dealt] - server_ms, dealt + 1)
            tightest = min(tightest or allowance, allowance)
        dealt = receipt.pairs + deal_pairs
    if not leads:
        return None
    lead_ms, first, last = max(leads)
    seconds = max(0.0, lead_ms / 1000)
    evidence = f"Pairs {first} to {last} arrived {seconds:.1f} s sooner than they can be played."
    return Measurement(Signal.FAST_FORWARD, seconds, evidence)
