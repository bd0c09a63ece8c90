"""How often a run does what the computer would advise, where that is not obvious."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from random import Random
from typing import Final

from speedbonbon.engine.board import PLACEMENTS
from speedbonbon.engine.computer import SEARCHES_ON_KERNEL, Level, View, best_placements
from speedbonbon.engine.history import views_after
from speedbonbon.engine.pieces import Placement
from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.replays.fairplay.flags import Measurement
from speedbonbon.replays.fairplay.played_run import PlayedRun
from speedbonbon.replays.fairplay.signal import DefaultRule, Signal, Stage, Words
from speedbonbon.replays.trace import read_trace
from speedbonbon.replays.verifier import FALLBACK_CAUSE, verify

LEAST_TELLING_PAIRS: Final = 30
MOST_EXAMINED_PAIRS: Final = 200

# Two boards, each in the two ways in which a pair of one colour can make it.
_MOST_TIED_PLACEMENTS = 4


def measure(run: PlayedRun) -> Measurement | None:
    return advice_agreement(run.ruleset, run.mode, run.seed, run.log)


def advice_agreement(ruleset: Ruleset, mode: Mode, seed: bytes, log: bytes) -> Measurement | None:
    """Measure a legal log. Without the kernel that would take minutes, so it abstains."""
    if FALLBACK_CAUSE or not SEARCHES_ON_KERNEL:
        return None
    trace = bytearray()
    verify(ruleset, mode, seed, log, trace=trace)
    placements = read_trace(trace)["placement"].tobytes()
    examined = examined_pairs(len(placements), key=seed + placements)
    views = views_after(ruleset, mode, seed, placements, examined)
    return agreement_in(views, [PLACEMENTS[placements[index]] for index in examined], ruleset)


def examined_pairs(pairs: int, key: bytes) -> Sequence[int]:
    """All pairs of a short run, or one from each of the equal stretches of a long one.

    The key holds every placement, so playing badly at the chosen pairs chooses others.
    """
    if pairs <= MOST_EXAMINED_PAIRS:
        return range(pairs)
    random = Random(sha256(key).digest())
    bounds = (pairs * part // MOST_EXAMINED_PAIRS for part in range(MOST_EXAMINED_PAIRS + 1))
    return [random.randrange(start, stop) for start, stop in pairwise(bounds)]


def agreement_in(
    views: Sequence[View], played: Sequence[Placement], ruleset: Ruleset
) -> Measurement | None:
    """The share of telling pairs that left the board which the strong player would have left.

    A pair tells nothing if the easy player finds the same, which covers forced moves, or if the
    strong one hardly minds where it goes.
    """
    strong = best_placements(views, Level.STRONG, ruleset)
    easy = best_placements(views, Level.EASY, ruleset)
    agreements = [
        placement in advised
        for placement, advised, obvious in zip(played, strong, easy, strict=True)
        if len(advised) <= _MOST_TIED_PLACEMENTS and set(advised).isdisjoint(obvious)
    ]
    agreed, telling = sum(agreements), len(agreements)
    if telling < LEAST_TELLING_PAIRS:
        return None
    evidence = (
        f"Of {telling} examined pairs whose best placement was not obvious, {agreed} "
        f"({agreed / telling:.0%}) left the board that the strong computer player would have."
    )
    return Measurement(SIGNAL.name, agreed / telling, evidence)


SIGNAL = Signal(
    "advice_agreement",
    Stage.TOP,
    measure,
    DefaultRule(0.65),
    english=Words("Agrees with the advice", "Telling pairs placed as the computer would"),
    german=Words("Folgt dem Rat", "Aussagekräftige Paare, gelegt wie vom Computer"),
    unit="%",
)
