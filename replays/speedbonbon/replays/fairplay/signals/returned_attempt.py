"""A daily whose player has seen its pairs before."""

from speedbonbon.replays.fairplay.flags import Measurement
from speedbonbon.replays.fairplay.played_run import PlayedRun
from speedbonbon.replays.fairplay.signal import Signal, Stage, Words


def measure(run: PlayedRun) -> Measurement | None:
    evidence = "A moderator gave the attempt back after pairs of this daily had been dealt."
    return Measurement(SIGNAL.name, 1, evidence) if run.attempt_returned else None


SIGNAL = Signal(
    "returned_attempt",
    Stage.SERVER,
    measure,
    rule=None,
    english=Words("Returned attempt"),
    german=Words("Zurückgegebener Versuch"),
)
