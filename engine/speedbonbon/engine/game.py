"""A solo run, turn by turn."""

import contextlib
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum

from speedbonbon.engine.board import Board
from speedbonbon.engine.chain import Chain, resolve
from speedbonbon.engine.generators import SeededSource, Source, candy_drop_from, pair_from
from speedbonbon.engine.motion import FallingPair, time_allowed_ms
from speedbonbon.engine.pieces import Pair, Placement
from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.engine.tally import Tally


class Ending(StrEnum):
    COMPLETED = "completed"
    TOPPED_OUT = "topped_out"
    QUIT = "quit"


class Foul(Enum):
    """Why a pair cannot lock, in the order in which it is checked."""

    MOVE_AFTER_END = "the run has ended"
    TOO_EARLY = "the pair has not appeared yet"
    TOO_LATE = "the pair's deadline has passed"
    UNREACHABLE = "the placement is not reachable"


class IllegalLock(ValueError):
    def __init__(self, foul: Foul) -> None:
        super().__init__(foul.value)
        self.foul = foul


@dataclass(frozen=True, slots=True)
class Turn:
    """What one lock did, and the game that it left. `candy_dropped` includes lost pieces."""

    pair: Pair
    placement: Placement
    ripened: int
    chain: Chain
    candy_dropped: int
    game: "Game"


@dataclass(frozen=True, slots=True)
class Game:
    """A run between two pairs. Playing a turn gives a new game and leaves this one as it is."""

    ruleset: Ruleset
    mode: Mode
    source: Source = field(compare=False, repr=False)
    board: Board = field(default_factory=Board)
    score: int = 0
    pairs: int = 0
    pending_candy: int = 0
    candy_drops: int = 0
    last_lock_ms: int = 0
    appears_at_ms: int = 0
    tally: Tally = field(default_factory=Tally)

    @classmethod
    def start(cls, ruleset: Ruleset, mode: Mode, seed: bytes) -> "Game":
        return cls(ruleset, mode, SeededSource(seed))

    @property
    def ending(self) -> Ending | None:
        """How the rules ended the run, or None while it can go on."""
        if self.pairs == self.ruleset.pair_limit(self.mode):
            return Ending.COMPLETED
        return Ending.TOPPED_OUT if self.board.entry_is_occupied else None

    @property
    def heat(self) -> int:
        return 1 + self.pairs // self.ruleset.heat_pairs

    @property
    def fall_ms(self) -> int:
        return self.ruleset.fall_ms(self.mode, self.heat)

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

    def play(self, placement: Placement, at_ms: int) -> Turn:
        """Lock the next pair. Raises `IllegalLock` if that is a foul."""
        if foul := self.foul(placement, at_ms):
            raise IllegalLock(foul)
        ruleset, pair, number = self.ruleset, self.pair(), self.pairs + 1

        board, ripened = self.board.with_pair(pair, placement).ripened()
        chain = resolve(board, ruleset)
        board, points = chain.board, chain.points

        pending = self.pending_candy + wave_after(ruleset, number)
        if chain.is_all_clear:
            points += ruleset.all_clear_points
            pending = 0

        dropped = 0 if chain.steps else min(ruleset.candy_drop_limit, pending)
        if dropped:
            block = self.source.candy_block(self.candy_drops)
            board = board.with_pieces(candy_drop_from(block, dropped, ruleset))

        game = replace(
            self,
            board=board,
            score=self.score + points,
            pairs=number,
            pending_candy=pending - dropped,
            candy_drops=self.candy_drops + bool(dropped),
            last_lock_ms=at_ms,
            appears_at_ms=at_ms + delay_ms(ruleset, chain, dropped),
            tally=self.tally.after(chain, ripened),
        )
        return Turn(pair, placement, ripened, chain, dropped, game)


def delay_ms(ruleset: Ruleset, chain: Chain, candy_dropped: int) -> int:
    """The time from a lock until the next pair appears."""
    return (
        ruleset.entry_delay_ms
        + ruleset.step_delay_ms * len(chain.steps)
        + (ruleset.candy_delay_ms if candy_dropped else 0)
    )


def wave_after(ruleset: Ruleset, pair_number: int) -> int:
    """The candy that this pair adds to the pending count."""
    waves, pairs_since = divmod(pair_number, ruleset.wave_pairs)
    return 0 if pairs_since else waves + ruleset.wave_base_candy
