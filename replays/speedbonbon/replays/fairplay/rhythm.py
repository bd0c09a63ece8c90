"""Machine rhythm: a stretch of pairs whose times hardly differ from one to the next.

It looks at whole pairs and never at single keys, which key repeat and swipes space evenly.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from speedbonbon.engine.board import ENTRY_COLUMN, PLACEMENTS
from speedbonbon.engine.pieces import Placement, Rotation
from speedbonbon.replays.fairplay.signals import Measurement, Signal
from speedbonbon.replays.trace_record import TimedBy

FEWEST_PAIRS = 30
STRETCH_PAIRS = 40

_Floats = NDArray[np.float64]


class _Beat(NamedTuple):
    """Something that a program may keep steady."""

    words: str
    weight: float
    """People keep some beats steadier than others. This lets one threshold serve them all."""


_BEATS = (
    _Beat("the time in play", 1),
    _Beat("the time from lock to lock", 1),
    _Beat("the time in play for the same number of keys", 1.3),
)
_WEIGHTS = np.array([[beat.weight] for beat in _BEATS])

# So that a few stumbles, thrown in on purpose, do not outweigh a steady run.
_LARGEST_CHANGE = 0.5
_ASSISTED_STRETCH_WEIGHT = 1.6
_ASSISTED_RUN_WEIGHT = 0.85
_LATE_FOR_THE_BEAT = 8

_UNSTEERED = PLACEMENTS.index(Placement(ENTRY_COLUMN, Rotation.ABOVE))
_FEWEST_KEYS = np.array(
    [abs(column - ENTRY_COLUMN) + (0, 1, 2, 1)[rotation] for column, rotation in PLACEMENTS],
    np.uint8,
)


def machine_rhythm(turns: NDArray[np.void], in_play_ms: _Floats) -> Measurement | None:
    """The mean relative change from pair to pair, in the steadiest stretch of any beat."""
    if len(turns) <= FEWEST_PAIRS:
        return None
    lock_ms = turns["lock_ms"]
    interval_ms = (lock_ms[1:] - lock_ms[:-1]).astype(np.float64)
    turns, in_play_ms = turns[1:], in_play_ms[1:]
    telling = _telling(turns, in_play_ms, interval_ms)
    if len(telling) < FEWEST_PAIRS:
        return None
    changes = _changes(in_play_ms[telling], interval_ms[telling], _key_counts(turns)[telling])

    length = min(STRETCH_PAIRS, len(telling) - 1)
    sums = np.add.accumulate(np.minimum(changes, _LARGEST_CHANGE), axis=1)
    stretches = (sums[:, length:] - sums[:, :-length]) * _WEIGHTS
    beat, first = divmod(int(stretches.argmin()), stretches.shape[1])
    value = stretches.item(beat, first) / length

    stretch = telling[first : first + length + 1]
    evidence = (
        f"In pairs {stretch.item(0) + 2} to {stretch.item(-1) + 2}, {_BEATS[beat].words} "
        f"changed by {value / _BEATS[beat].weight:.0%} from pair to pair."
    )
    if 2 * np.count_nonzero(turns["timed_by"][stretch]) > length:  # Mostly `EITHER`.
        value = _despite_assistance(value, changes[beat] * _BEATS[beat].weight)
    return Measurement(Signal.MACHINE_RHYTHM, value, evidence)


def _telling(
    turns: NDArray[np.void], in_play_ms: _Floats, interval_ms: _Floats
) -> NDArray[np.intp]:
    """The pairs that show their player's own timing."""
    telling = turns["timed_by"] != int(TimedBy.TIMER)
    # Whoever mashes or holds the drop key to give up does not steer.
    telling &= turns["placement"] != _UNSTEERED
    # After a long chain, a program that locks on a fixed beat is late, and so locks at once.
    delay_ms = interval_ms - in_play_ms
    telling &= in_play_ms * _LATE_FOR_THE_BEAT >= delay_ms - delay_ms[delay_ms.argmin()]
    indexes: NDArray[np.intp] = telling.nonzero()[0]
    return indexes


def _key_counts(turns: NDArray[np.void]) -> NDArray[np.uint8]:
    """A placement log has no keys, but its placements tell how many it takes."""
    keys: NDArray[np.uint8] = turns["keys"]
    return keys if np.count_nonzero(keys) else _FEWEST_KEYS.take(turns["placement"])


def _changes(in_play_ms: _Floats, interval_ms: _Floats, keys: NDArray[np.uint8]) -> _Floats:
    """For each beat and pair, the logarithm of the factor by which its time changed."""
    now = np.log1p((in_play_ms, interval_ms, in_play_ms))
    before = now.copy()
    before[:2, 1:] = now[:2, :-1]
    by_keys = keys.argsort(kind="stable")
    before[2][by_keys[1:]] = now[2][by_keys[:-1]]
    changes: _Floats = np.abs(now - before)
    return changes


def _despite_assistance(value: float, weighted_changes: _Floats) -> float:
    """A soft drop and the rest timer add a constant to a person's time, which steadies it.

    So the stretch must be far steadier than usual, or else the whole run free of hesitations,
    which a mean of squares brings out.
    """
    whole_run = math.sqrt(weighted_changes @ weighted_changes / len(weighted_changes))
    return max(value, min(value * _ASSISTED_STRETCH_WEIGHT, whole_run * _ASSISTED_RUN_WEIGHT))
