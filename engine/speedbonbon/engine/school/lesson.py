"""A lesson, and the game that it begins with."""

from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from speedbonbon.engine.board import Board
from speedbonbon.engine.game import Game
from speedbonbon.engine.pieces import Colour, Pair
from speedbonbon.engine.ruleset import CLASSIC_1, Mode
from speedbonbon.engine.school.goal import Goal


class Text(NamedTuple):
    de: str
    en: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    id: str
    """Devices remember a solved lesson by it, so it never changes."""
    title: Text
    tip: Text
    picture: str
    """The board, as `Board.parse` reads it."""
    pair_letters: str
    """Such as "AB CC": each pair's pivot, then its partner."""
    goal: Goal
    candy_countdown: int = CLASSIC_1.ripening_pairs
    """The number on the picture's candy."""

    @property
    def board(self) -> Board:
        return Board.parse(self.picture, self.candy_countdown)

    @property
    def pairs(self) -> tuple[Pair, ...]:
        return tuple(Pair(Colour[pair[0]], Colour[pair[1]]) for pair in self.pair_letters.split())

    def game(self) -> Game:
        """A practice run of `classic-1` that begins on this board, and ends with these pairs."""
        pairs = self.pairs
        ruleset = msgspec.structs.replace(CLASSIC_1, id="school", practice_pair_limit=len(pairs))
        return Game(ruleset, Mode.PRACTICE, _ListedPairs(pairs), self.board)


@dataclass(frozen=True, slots=True)
class _ListedPairs:
    pairs: tuple[Pair, ...]

    def pair_block(self, index: int) -> bytes:
        return bytes(self.pairs[index])

    def candy_block(self, index: int) -> bytes:
        raise LookupError("a lesson ends before the first wave of candy")
