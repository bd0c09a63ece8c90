"""One side of a set: its board, and the candy that it makes and gets."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from speedbonbon.engine.board import Board
from speedbonbon.engine.chain import Chain
from speedbonbon.engine.generators import Source
from speedbonbon.engine.pieces import Pair, Placement
from speedbonbon.engine.playfield import Ending, Playfield, delay_ms
from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.engine.tally import Tally


class Parcel(NamedTuple):
    """What is left of the candy that one chain has sent."""

    pieces: int
    arrives_at_ms: int


class CandyFlow(NamedTuple):
    """What a seat did with candy, in one turn or in all."""

    sent: int = 0
    cancelled: int = 0
    """Each of these took one piece that the seat had made, and one that was on its way to it."""
    wiped: int = 0
    """By its all clear."""
    dropped: int = 0
    """Onto its own board, lost pieces included."""

    @property
    def made(self) -> int:
        return self.sent + self.cancelled

    def plus(self, other: "CandyFlow") -> "CandyFlow":
        return CandyFlow(*(mine + more for mine, more in zip(self, other, strict=True)))


class Move(NamedTuple):
    """What one lock did."""

    pair: Pair
    placement: Placement
    ripened: int
    chain: Chain
    candy: CandyFlow


@dataclass(frozen=True, slots=True)
class Seat(Playfield):
    """A seat between two pairs. Its ruleset has the house rules in it."""

    ruleset: Ruleset
    heat_ms: int
    source: Source = field(compare=False, repr=False)
    board: Board = field(default_factory=Board)
    score: int = 0
    pairs: int = 0
    incoming: tuple[Parcel, ...] = ()
    """Oldest first."""
    candy_drops: int = 0
    last_lock_ms: int = 0
    appears_at_ms: int = 0
    tally: Tally = field(default_factory=Tally)
    candy: CandyFlow = field(default_factory=CandyFlow)

    @property
    def ending(self) -> Ending | None:
        return Ending.TOPPED_OUT if self.board.entry_is_occupied else None

    @property
    def heat(self) -> int:
        return 1 + self.appears_at_ms // self.heat_ms

    @property
    def fall_ms(self) -> int:
        return self.ruleset.fall_ms(Mode.ENDLESS, self.heat)

    @property
    def remainder(self) -> int:
        """The points that have not made candy yet."""
        return self.score % self.ruleset.candy_points

    def candy_for(self, points: int) -> int:
        """What a chain of so many points would make now."""
        return (self.remainder + points) // self.ruleset.candy_points

    @property
    def candy_on_its_way(self) -> int:
        """In flight or arrived."""
        return sum(parcel.pieces for parcel in self.incoming)

    def candy_arrived(self, at_ms: int) -> int:
        return sum(parcel.pieces for parcel in self.incoming if parcel.arrives_at_ms <= at_ms)

    def candy_in_flight(self, at_ms: int) -> int:
        return self.candy_on_its_way - self.candy_arrived(at_ms)

    def receiving(self, parcel: Parcel) -> "Seat":
        return replace(self, incoming=(*self.incoming, parcel)) if parcel.pieces else self

    def after(self, placement: Placement, at_ms: int) -> tuple["Seat", Move]:
        """For a lock that is no foul."""
        pair = self.pair()
        chain, ripened = self._placed(pair, placement)
        made = self.candy_for(chain.points)
        cancelled = min(made, self.candy_on_its_way)
        wiped = self.candy_on_its_way - cancelled if chain.is_all_clear else 0
        board, dropped = self._with_candy(chain, self.candy_arrived(at_ms))
        candy = CandyFlow(made - cancelled, cancelled, wiped, dropped)
        seat = replace(
            self,
            board=board,
            score=self.score + chain.points,
            pairs=self.pairs + 1,
            # Candy arrives in the order in which it was sent, so the oldest is also what falls.
            incoming=_without_oldest(self.incoming, cancelled + wiped + dropped),
            candy_drops=self.candy_drops + bool(dropped),
            last_lock_ms=at_ms,
            appears_at_ms=at_ms + delay_ms(self.ruleset, chain, dropped),
            tally=self.tally.after(chain, ripened),
            candy=self.candy.plus(candy),
        )
        return seat, Move(pair, placement, ripened, chain, candy)


def _without_oldest(parcels: tuple[Parcel, ...], count: int) -> tuple[Parcel, ...]:
    left = []
    for parcel in parcels:
        taken = min(count, parcel.pieces)
        count -= taken
        if taken < parcel.pieces:
            left.append(parcel._replace(pieces=parcel.pieces - taken))
    return tuple(left)
