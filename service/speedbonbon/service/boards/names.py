"""What a board's name says."""

from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from speedbonbon.engine.ruleset import Mode
from speedbonbon.replays.duels.replay import DUEL, AnyMode
from speedbonbon.service.base.days import parse_day
from speedbonbon.service.base.errors import InvalidArgument, quoted


class Measure(StrEnum):
    SCORE = "score"
    CHAIN = "chain"


class Board(NamedTuple):
    ruleset: str
    day: date | None
    """Only a daily board has one."""
    measure: Measure
    is_ladder: bool = False
    """It adds up a player's duels, where other boards take the best run."""

    @property
    def mode(self) -> AnyMode:
        if self.is_ladder:
            return DUEL
        return Mode.ENDLESS if self.day is None else Mode.DAILY

    @property
    def name(self) -> str:
        if self.day is None:
            return f"{self.mode}.{self.ruleset}.{self.measure}"
        return f"daily.{self.ruleset}.{self.day}.{self.measure}"


@lru_cache(maxsize=256)
def boards_of(mode: AnyMode, ruleset: str, day: date) -> tuple[Board, ...]:
    """The boards that a run of this kind can rank on, the score board first."""
    if mode is Mode.PRACTICE:
        return ()
    if mode == DUEL:
        return (Board(ruleset, None, Measure.SCORE, is_ladder=True),)
    return tuple(Board(ruleset, day if mode is Mode.DAILY else None, by) for by in Measure)


def parse_board(name: str) -> Board:
    match name.split("."):
        case ["endless", ruleset, "score" | "chain" as measure]:
            return Board(ruleset, None, Measure(measure))
        case ["daily", ruleset, day, "score" | "chain" as measure]:
            return Board(ruleset, parse_day(day), Measure(measure))
        case ["duel", ruleset, "score"]:
            return Board(ruleset, None, Measure.SCORE, is_ladder=True)
    raise InvalidArgument(
        "BAD_BOARD_NAME",
        f"{quoted(name)} is not a board's name, such as endless.classic-1.score, "
        "daily.classic-1.2027-03-28.chain or duel.classic-1.score. ListBoards gives the names.",
    )
