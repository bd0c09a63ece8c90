"""The kinds of board. Names, lists, ranking and screening all follow from this table."""

from dataclasses import dataclass

from speedbonbon.engine.ruleset import Mode
from speedbonbon.replays.duels.replay import DUEL, AnyMode
from speedbonbon.service.boards.index import Measure
from speedbonbon.service.boards.periods import ALL_TIME, DAY, Period
from speedbonbon.service.boards.ranking import Tally, added_up, best


@dataclass(frozen=True, eq=False)
class Kind:
    modes: tuple[AnyMode, ...]
    """The runs that it counts. The first begins its boards' names."""
    period: Period
    tally: Tally
    measures: tuple[Measure, ...]

    @property
    def ends(self) -> bool:
        return self.period is not ALL_TIME

    @property
    def is_screened(self) -> bool:
        """Duels get no fair-play signals."""
        return DUEL not in self.modes


# A run's own board, as `Run.board` names it, is the first of the first kind that counts it.
KINDS = (
    Kind((Mode.ENDLESS,), ALL_TIME, best, (Measure.SCORE, Measure.CHAIN)),
    Kind((Mode.DAILY,), DAY, best, (Measure.SCORE, Measure.CHAIN)),
    Kind((DUEL,), ALL_TIME, added_up, (Measure.SCORE,)),
)
