"""One player's board between two pairs: what a solo run and a seat in a duel have in common."""

import contextlib
from abc import ABC, abstractmethod
from enum import Enum, StrEnum

from speedbonbon.engine.board import Board
from speedbonbon.engine.chain import Chain, resolve
from speedbonbon.engine.generators import Source, candy_drop_from, pair_from
from speedbonbon.engine.motion import FallingPair, time_allowed_ms
from speedbonbon.engine.pieces import Pair, Placement
from speedbonbon.engine.ruleset import Ruleset


class Ending(StrEnum):
    COMPLETED = "completed"
    TOPPED_OUT = "topped_out"
    QUIT = "quit"


class Foul(Enum):
    """Why a pair cannot lock, in the order in which it is checked."""

    MOVE_AFTER_END = "the game has ended"
    OUT_OF_ORDER = "the locks of a duel must come in time order, seat 0 first on a tie"
    TOO_EARLY = "the pair has not appeared yet"
    TOO_LATE = "the pair's deadline has passed"
    UNREACHABLE = "the placement is not reachable"


class IllegalLock(ValueError):
    def __init__(self, foul: Foul) -> None:
        super().__init__(foul.value)
        self.foul = foul


class Playfield(ABC):
    __slots__ = ()

    ruleset: Ruleset
    source: Source
    board: Board
    pairs: int
    candy_drops: int
    appears_at_ms: int

    @property
    @abstractmethod
    def ending(self) -> Ending | None:
        """How the rules ended the play on this board, or None while it can go on."""

    @property
    @abstractmethod
    def fall_ms(self) -> int: ...

    @property
    def deadline_ms(self) -> int:
        return self.appears_at_ms + time_allowed_ms(self.ruleset, self.fall_ms)

    def pair(self, ahead: int = 0) -> Pair:
        """The pair that locks next, or one that comes after it."""
        return pair_from(self.source.pair_block(self.pairs + ahead), self.ruleset)

    @property
    def previews(self) -> list[Pair]:
        """The pairs that are shown after the next one, as far as the source knows them."""
        shown = []
        with contextlib.suppress(LookupError):
            for ahead in range(1, self.ruleset.preview_pairs + 1):
                shown.append(self.pair(ahead))
        return shown

    def falling_pair(self) -> FallingPair | None:
        """The next pair at the entry, ready to be steered, or None after the end."""
        if self.ending:
            return None
        return FallingPair(
            self.ruleset, self.board, appears_at_ms=self.appears_at_ms, fall_ms=self.fall_ms
        )

    def foul(self, placement: Placement, at_ms: int) -> Foul | None:
        if self.ending:
            return Foul.MOVE_AFTER_END
        if at_ms < self.appears_at_ms:
            return Foul.TOO_EARLY
        if at_ms > self.deadline_ms:
            return Foul.TOO_LATE
        if not self.board.can_reach(placement):
            return Foul.UNREACHABLE
        return None

    def _placed(self, pair: Pair, placement: Placement) -> tuple[Chain, int]:
        """Place, ripen and pop: the chain, and how much candy has ripened."""
        board, ripened = self.board.with_pair(pair, placement).ripened()
        return resolve(board, self.ruleset), ripened

    def _with_candy(self, chain: Chain, waiting: int) -> tuple[Board, int]:
        """The board at the end of the turn, and how much of the waiting candy has fallen."""
        dropped = 0 if chain.steps else min(self.ruleset.candy_drop_limit, waiting)
        if not dropped:
            return chain.board, 0
        block = self.source.candy_block(self.candy_drops)
        return chain.board.with_pieces(candy_drop_from(block, dropped, self.ruleset)), dropped


def delay_ms(ruleset: Ruleset, chain: Chain, candy_dropped: int) -> int:
    """The time from a lock until the next pair appears."""
    return (
        ruleset.entry_delay_ms
        + ruleset.step_delay_ms * len(chain.steps)
        + (ruleset.candy_delay_ms if candy_dropped else 0)
    )
