"""More play than the server saw time for, while its clock was in doubt."""

from speedbonbon.replays.fairplay.flags import Measurement
from speedbonbon.replays.fairplay.played_run import PlayedRun
from speedbonbon.replays.fairplay.signal import Signal, Stage, Words


def measure(run: PlayedRun) -> Measurement | None:
    if run.too_soon is None:
        return None
    play_ms, server_ms = run.too_soon
    evidence = (
        f"{play_ms / 1000:.1f} s of play arrived after {server_ms / 1000:.1f} s, but "
        "the server was restarted or its clock stepped in between."
    )
    return Measurement(SIGNAL.name, (play_ms - server_ms) / 1000, evidence)


SIGNAL = Signal(
    "server_clock",
    Stage.SERVER,
    measure,
    rule=None,
    english=Words("Server's clock"),
    german=Words("Uhr des Servers"),
    unit="s",
)
