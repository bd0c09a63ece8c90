"""What a match is worth on the ladder."""

import msgspec

from speedbonbon.engine.computer.levels import Level
from speedbonbon.engine.ruleset import Ruleset

_WHOLE = 100


class LadderPoints(msgspec.Struct, frozen=True):
    total: int
    for_sets: int
    for_win: int
    for_chain: int
    percent: int
    """What those three count."""
    working: str
    """Such as `(2×10 + 20 + 4×3) × 1.5 = 78`."""


def ladder_points(
    ruleset: Ruleset, sets_won: int, won: bool, longest_chain: int, against: Level | None
) -> LadderPoints:
    for_sets = sets_won * ruleset.ladder_set_points
    for_win = won * ruleset.ladder_win_points
    for_steps = longest_chain * ruleset.ladder_step_points
    for_chain = min(for_steps, ruleset.ladder_chain_limit)
    percent = _percent(ruleset, against)
    hundredths = (for_sets + for_win + for_chain) * percent
    total = (hundredths + _WHOLE // 2) // _WHOLE

    chain = f"{longest_chain}×{ruleset.ladder_step_points}"
    if for_chain < for_steps:
        chain = f"min({chain}, {for_chain})"
    working = " + ".join([f"{sets_won}×{ruleset.ladder_set_points}", *[str(for_win)] * won, chain])
    if against:
        working = f"({working}) × {_decimal(percent)}"
    working += f" = {_decimal(hundredths)}" + (f" → {total}" if hundredths % _WHOLE else "")
    return LadderPoints(total, for_sets, for_win, for_chain, percent, working)


def _percent(ruleset: Ruleset, against: Level | None) -> int:
    return {
        None: _WHOLE,
        Level.EASY: ruleset.ladder_easy_percent,
        Level.NORMAL: ruleset.ladder_normal_percent,
        Level.STRONG: ruleset.ladder_strong_percent,
    }[against]


def _decimal(hundredths: int) -> str:
    return f"{hundredths // _WHOLE}.{hundredths % _WHOLE:02}".rstrip("0").rstrip(".")
