"""A witnessed game that keeps falling behind real time: slowed down, or paused to think."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from speedbonbon.replays.fairplay.flags import Measurement
from speedbonbon.replays.fairplay.played_run import PlayedRun, Receipt
from speedbonbon.replays.fairplay.signal import DefaultRule, Signal, Stage, Words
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


def measure(run: PlayedRun) -> Measurement | None:
    if not run.receipts:
        return None
    return slow_motion(run.receipts, read_trace(run.trace)["paused_ms"].tolist())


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
    return Measurement(SIGNAL.name, _slow_share(windows), evidence)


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


SIGNAL = Signal(
    "slow_motion",
    Stage.SERVER,
    measure,
    DefaultRule(0.4),
    english=Words("Slow motion", "Pairs that fell behind the server's clock"),
    german=Words("Zeitlupe", "Paare, die hinter der Uhr des Servers zurückblieben"),
    unit="%",
)
