"""Starting many endless runs and playing few, in search of a good seed."""

from speedbonbon.replays.fairplay.signals import Measurement, Signal

PLAYED_PAIRS = 10
"""A run counts as played from this many pairs."""

_FEWEST_STARTS = 5


def seed_shopping(started: int, played: int) -> Measurement | None:
    """Starts for each run that was played, of the player's earlier endless runs that day."""
    if started < _FEWEST_STARTS:
        return None
    evidence = f"Earlier that day the player started {started} endless runs and played {played}."
    return Measurement(Signal.SEED_SHOPPING, (started + 1) / (played + 1), evidence)
