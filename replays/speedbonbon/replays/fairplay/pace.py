"""The signals that the log alone shows: speed and rhythm."""

import numpy as np
from numpy.typing import NDArray

from speedbonbon.replays.fairplay.rhythm import machine_rhythm
from speedbonbon.replays.fairplay.signals import Measurement, Signal
from speedbonbon.replays.trace import read_trace

SUSTAINED_PAIRS = 50

_STRETCH = np.ones(SUSTAINED_PAIRS)


def measure_pace(trace: bytes | bytearray) -> list[Measurement]:
    turns = read_trace(trace)
    in_play_ms = (turns["lock_ms"] - turns["appears_ms"]).astype(np.float64)
    found = inhuman_speed(in_play_ms), machine_rhythm(turns, in_play_ms)
    return [measurement for measurement in found if measurement]


def inhuman_speed(in_play_ms: NDArray[np.float64]) -> Measurement | None:
    """The mean time in play of the fastest 50 pairs in a row."""
    if len(in_play_ms) < SUSTAINED_PAIRS:
        return None
    sums = np.correlate(in_play_ms, _STRETCH)
    first = int(sums.argmin())
    mean_ms = sums.item(first) / SUSTAINED_PAIRS
    evidence = (
        f"Pairs {first + 1} to {first + SUSTAINED_PAIRS} were in play for {mean_ms:.0f} ms "
        "on average."
    )
    return Measurement(Signal.INHUMAN_SPEED, mean_ms, evidence)
