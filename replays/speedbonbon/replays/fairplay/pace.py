"""Signals that the log alone shows: speed and rhythm."""

import numpy as np
from numpy.typing import NDArray

from speedbonbon.replays.fairplay.signals import Measurement, Signal
from speedbonbon.replays.trace import read_trace

SUSTAINED_PAIRS = 50
_RHYTHM_PAIRS = 40


def measure_pace(trace: bytes | bytearray) -> list[Measurement]:
    turns = read_trace(trace)
    in_play_ms = (turns["lock_ms"] - turns["appears_ms"]).astype(np.float64)
    return [found for found in (inhuman_speed(in_play_ms), machine_rhythm(in_play_ms)) if found]


def inhuman_speed(in_play_ms: NDArray[np.float64]) -> Measurement | None:
    """The mean time in play of the fastest 50 pairs in a row."""
    if len(in_play_ms) < SUSTAINED_PAIRS:
        return None
    sums = np.convolve(in_play_ms, np.ones(SUSTAINED_PAIRS), "valid")
    first = int(sums.argmin())
    mean_ms = float(sums[first]) / SUSTAINED_PAIRS
    evidence = (
        f"Pairs {first + 1} to {first + SUSTAINED_PAIRS} were in play for {mean_ms:.0f} ms "
        "on average."
    )
    return Measurement(Signal.INHUMAN_SPEED, mean_ms, evidence)


def machine_rhythm(in_play_ms: NDArray[np.float64]) -> Measurement | None:
    """The coefficient of variation of the pairs' times in play."""
    if len(in_play_ms) < _RHYTHM_PAIRS:
        return None
    variation = float(in_play_ms.std() / max(1.0, in_play_ms.mean()))
    evidence = f"The pairs' times in play vary by {variation:.0%}."
    return Measurement(Signal.MACHINE_RHYTHM, variation, evidence)
