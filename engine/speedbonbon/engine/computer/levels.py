"""The levels, and the numbers in which they differ."""

from enum import StrEnum
from typing import Final, NamedTuple


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    STRONG = "strong"


class Style(NamedTuple):
    """How a player plays. The weights count steps, not points, so that they suit any ruleset."""

    pairs_seen: int
    fires_from_steps: int
    slip_percent: int = 0
    """How often it takes any placement instead of the best."""

    fired_step: int = 10_000
    """Reward for each step of a chain that is long enough."""
    all_clear: int = 30_000
    wasted_bonbon: int = 0
    """Cost of each bonbon that pops in a chain that is too short."""
    waiting_step: int = 0
    """Reward for each step of the longest chain that one more bonbon would set off."""
    link: int = 0
    """Reward for each two neighbours of one colour."""
    height: int = 0
    """Cost of each column's squared height."""
    unevenness: int = 0
    """Cost of the squared difference in height of each two neighbouring columns."""
    middle: int = 0
    """Cost of the square of how far each middle column rises above half of the board."""


# The weights come from trial. Changing one changes the advice, and what agreeing with it means.
STYLES: Final = {
    Level.EASY: Style(pairs_seen=1, fires_from_steps=1, slip_percent=15, link=40, height=3),
    Level.NORMAL: Style(
        pairs_seen=1,
        fires_from_steps=3,
        wasted_bonbon=40,
        waiting_step=300,
        link=60,
        height=3,
        unevenness=4,
    ),
    Level.STRONG: Style(
        pairs_seen=2,
        fires_from_steps=4,
        wasted_bonbon=60,
        waiting_step=400,
        link=60,
        height=1,
        unevenness=6,
        middle=30,
    ),
}
