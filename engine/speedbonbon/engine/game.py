"""A solo run, turn by turn."""

from dataclasses import dataclass, field, replace

from speedbonbon.engine.board import Board
from speedbonbon.engine.chain import Chain
from speedbonbon.engine.generators import SeededSource, Source
from speedbonbon.engine.pieces import Pair, Placement
from speedbonbon.engine.playfield import Ending, Foul, IllegalLock, Playfield, delay_ms
from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.engine.tally import Tally

__all__ = ["Ending", "Foul", "Game", "IllegalLock", "Turn", "wave_after"]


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
class Game(Playfield):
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
        if self.pairs == self.ruleset.pair_limit(self.mode):
            return Ending.COMPLETED
        return Ending.TOPPED_OUT if self.board.entry_is_occupied else None

    @property
    def heat(self) -> int:
        return 1 + self.pairs // self.ruleset.heat_pairs

    @property
    def fall_ms(self) -> int:
        return self.ruleset.fall_ms(self.mode, self.heat)

    def play(self, placement: Placement, at_ms: int) -> Turn:
        """Lock the next pair. Raises `IllegalLock` if that is a foul."""
        if foul := self.foul(placement, at_ms):
            raise IllegalLock(foul)
        ruleset, pair, number = self.ruleset, self.pair(), self.pairs + 1

        chain, ripened = self._placed(pair, placement)
        points, pending = chain.points, self.pending_candy + wave_after(ruleset, number)
        if chain.is_all_clear:
            points += ruleset.all_clear_points
            pending = 0
        board, dropped = self._with_candy(chain, pending)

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


def wave_after(ruleset: Ruleset, pair_number: int) -> int:
    """The candy that this pair adds to the pending count."""
    waves, pairs_since = divmod(pair_number, ruleset.wave_pairs)
    return 0 if pairs_since else waves + ruleset.wave_base_candy
