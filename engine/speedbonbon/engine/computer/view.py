"""What a player sees. The search gets nothing else, so it cannot know a pair or candy too early."""

from typing import Final, NamedTuple

from speedbonbon.engine.board import COLUMNS
from speedbonbon.engine.game import Game, wave_after
from speedbonbon.engine.pieces import Pair
from speedbonbon.engine.planes import to_planes
from speedbonbon.engine.ruleset import Ruleset

MAX_PAIRS_SEEN: Final = 2


class Upcoming(NamedTuple):
    pair: Pair
    candy_rows: int = 0
    """The most that candy can have raised a column by, if this pair sets off no chain."""
    is_last: bool = False
    """Whether this pair completes the run."""


class View(NamedTuple):
    planes: bytes
    """The board, in the form that the kernel takes without converting it."""
    upcoming: tuple[Upcoming, ...]
    """The current pair, and the next if the preview shows it."""

    @classmethod
    def of(cls, game: Game) -> "View":
        return cls(to_planes(game.board), upcoming_in(game))


def upcoming_in(game: Game) -> tuple[Upcoming, ...]:
    ruleset, pending = game.ruleset, game.pending_candy
    pairs_left = ruleset.pair_limit(game.mode) - game.pairs
    upcoming = []
    for ahead in range(min(MAX_PAIRS_SEEN, 1 + len(game.previews), pairs_left)):
        pending += wave_after(ruleset, game.pairs + ahead + 1)
        rows = candy_rows(pending, ruleset)
        upcoming.append(Upcoming(game.pair(ahead), rows, is_last=ahead + 1 == pairs_left))
    return tuple(upcoming)


def candy_rows(waiting: int, ruleset: Ruleset) -> int:
    """The most that the next drop can raise a column by."""
    return (min(waiting, ruleset.candy_drop_limit) + COLUMNS - 1) // COLUMNS
