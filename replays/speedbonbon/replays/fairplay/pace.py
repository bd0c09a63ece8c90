"""The signals that the log alone shows: speed and rhythm."""

import contextlib
from collections.abc import Callable

import numpy as np

from speedbonbon.replays.fairplay.rhythm import Stretch, machine_rhythm, steadiest_stretch
from speedbonbon.replays.fairplay.signals import Measurement, Signal
from speedbonbon.replays.trace import read_trace
from speedbonbon.replays.verifier import FALLBACK_CAUSE

SUSTAINED_PAIRS = 50


def fastest_stretch(trace: bytes | bytearray, length: int) -> tuple[int, int] | None:
    """Where the pairs in a row with the least time in play begin, from 0, and that time."""
    turns = read_trace(trace)
    if len(turns) < length:
        return None
    in_play_ms = (turns["lock_ms"] - turns["appears_ms"]).astype(np.int64)
    sums = np.correlate(in_play_ms, np.ones(length, np.int64))
    return int(sums.argmin()), int(sums.min())


_fastest: Callable[[bytes | bytearray, int], tuple[int, int] | None] = fastest_stretch
_steadiest: Callable[[bytes | bytearray], Stretch | None] = steadiest_stretch
if not FALLBACK_CAUSE:
    with contextlib.suppress(ImportError):
        from speedbonbon.replays.kernel import pace as compiled

        _fastest, _steadiest = compiled.fastest_stretch, compiled.steadiest_stretch


def measure_pace(trace: bytes | bytearray) -> list[Measurement]:
    measurements = []
    if fastest := _fastest(trace, SUSTAINED_PAIRS):
        measurements.append(inhuman_speed(*fastest))
    if steadiest := _steadiest(trace):
        measurements.append(machine_rhythm(steadiest))
    return measurements


def inhuman_speed(first: int, total_ms: int) -> Measurement:
    """The mean time in play of the fastest 50 pairs in a row."""
    mean_ms = total_ms / SUSTAINED_PAIRS
    evidence = (
        f"Pairs {first + 1} to {first + SUSTAINED_PAIRS} were in play for {mean_ms:.0f} ms "
        "on average."
    )
    return Measurement(Signal.INHUMAN_SPEED, mean_ms, evidence)
