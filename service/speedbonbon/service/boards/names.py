"""One board, and what its name says."""

import contextlib
import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from speedbonbon.replays.duels.replay import AnyMode
from speedbonbon.service.base.errors import InvalidArgument, quoted
from speedbonbon.service.boards import kinds
from speedbonbon.service.boards.index import Entry, Measure
from speedbonbon.service.boards.kinds import Kind
from speedbonbon.service.boards.periods import Span


class Board(NamedTuple):
    kind: Kind
    ruleset: str
    span: Span
    measure: Measure

    @property
    def mode(self) -> AnyMode:
        return self.kind.modes[0]

    @property
    def name(self) -> str:
        return ".".join(filter(None, (self.mode, self.ruleset, self.span.label, self.measure)))

    def entry_after(self, earlier: Entry | None, run: Entry) -> Entry:
        """A player's entry after one more ranked run."""
        return run if earlier is None else self.kind.tally(earlier, run, self.measure)


def boards_of_kind(kind: Kind, ruleset: str, day: date) -> list[Board]:
    return [Board(kind, ruleset, kind.period.span_of(day), measure) for measure in kind.measures]


@lru_cache(maxsize=256)
def boards_of(mode: AnyMode, ruleset: str, day: date) -> tuple[Board, ...]:
    """The boards that such a run can rank on, its own first."""
    counting = (kind for kind in kinds.KINDS if mode in kind.modes)
    return tuple(board for kind in counting for board in boards_of_kind(kind, ruleset, day))


def parse_board(name: str) -> Board:
    # Last rows first: a day's pattern takes any label, so as to say what is wrong with it.
    for kind in reversed(kinds.KINDS):
        period = kind.period
        label = rf"\.(?P<label>{period.pattern})" if kind.ends else ""
        measures = "|".join(kind.measures)
        pattern = rf"{kind.modes[0]}\.(?P<ruleset>[^.]*){label}\.(?P<measure>{measures})"
        if found := re.fullmatch(pattern, name):
            with contextlib.suppress(ValueError, OverflowError):
                day = period.day_in(found["label"]) if period.day_in else date.min
                return Board(kind, found["ruleset"], period.span_of(day), Measure(found["measure"]))
    raise InvalidArgument(
        "BAD_BOARD_NAME",
        f"{quoted(name)} is not a board's name, such as endless.classic-1.score, "
        "daily.classic-1.2027-03-28.chain or duel.classic-1.score. ListBoards gives the names.",
    )
