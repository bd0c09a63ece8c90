"""What a lesson asks for: so much of one measure."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from speedbonbon.engine.chain import Chain
from speedbonbon.engine.ruleset import CLASSIC_1


class Measure(StrEnum):
    BONBONS_POPPED = "bonbons_popped"
    CHAIN_STEPS = "chain_steps"
    CANDY_SENT = "candy_sent"
    CANDY_MELTED = "candy_melted"
    ALL_CLEARS = "all_clears"
    COLOURS_AT_ONCE = "colours_at_once"

    def of(self, chains: Sequence[Chain]) -> int:
        """How much of it the chains of an attempt have reached."""
        match self:
            case Measure.BONBONS_POPPED:
                return sum(chain.popped for chain in chains)
            case Measure.CHAIN_STEPS:
                return max((len(chain.steps) for chain in chains), default=0)
            case Measure.CANDY_SENT:
                # As in a duel: the remainder carries over, and an all clear earns nothing.
                return sum(chain.points for chain in chains) // CLASSIC_1.candy_points
            case Measure.CANDY_MELTED:
                return sum(chain.melted for chain in chains)
            case Measure.ALL_CLEARS:
                return sum(chain.is_all_clear for chain in chains)
            case Measure.COLOURS_AT_ONCE:
                steps = (step for chain in chains for step in chain.steps)
                return max(
                    (len({each.colour for each in step.groups}) for step in steps), default=0
                )


class Goal(NamedTuple):
    measure: Measure
    amount: int
    """The least that solves the lesson."""
