"""Starting many endless runs and playing few, in search of a good seed."""

from speedbonbon.replays.fairplay.flags import Consequence, Measurement
from speedbonbon.replays.fairplay.played_run import PlayedRun
from speedbonbon.replays.fairplay.signal import DefaultRule, Signal, Stage, Words

PLAYED_PAIRS = 10
"""A run counts as played from this many pairs."""

_FEWEST_STARTS = 5


def measure(run: PlayedRun) -> Measurement | None:
    return seed_shopping(run.started_before, run.played_before)


def seed_shopping(started: int, played: int) -> Measurement | None:
    """Starts for each run that was played, of the player's earlier endless runs that day."""
    if started < _FEWEST_STARTS:
        return None
    evidence = f"Earlier that day the player started {started} endless runs and played {played}."
    return Measurement(SIGNAL.name, (started + 1) / (played + 1), evidence)


SIGNAL = Signal(
    "seed_shopping",
    Stage.SERVER,
    measure,
    DefaultRule(10, actions=(Consequence.RECORD,)),
    english=Words("Seed shopping", "Starts that day for each run played"),
    german=Words("Viele Neustarts", "Starts an dem Tag je gespieltem Spiel"),
)
