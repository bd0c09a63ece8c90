"""A match, as a table drives it: set by set and lock by lock."""

import math
from dataclasses import dataclass, field, replace

from speedbonbon.engine.chain import Chain
from speedbonbon.engine.computer.levels import Level
from speedbonbon.engine.duel.ladder import LadderPoints, ladder_points
from speedbonbon.engine.duel.rules import SEATS, HouseRules
from speedbonbon.engine.duel.seat import CandyFlow, Seat
from speedbonbon.engine.duel.sets import DuelSet, SeatLock
from speedbonbon.engine.pieces import Pair, Placement
from speedbonbon.engine.playfield import Foul
from speedbonbon.engine.ruleset import Ruleset


@dataclass(frozen=True, slots=True)
class DuelTurn:
    """What one lock did, and the duel that it left."""

    seat: int
    pair: Pair
    placement: Placement
    ripened: int
    chain: Chain
    candy: CandyFlow
    duel: "Duel"


@dataclass(frozen=True, slots=True)
class Duel:
    """Starting a set or locking a pair gives a new duel, and leaves this one as it is."""

    ruleset: Ruleset
    house_rules: HouseRules = field(default_factory=HouseRules)
    sets: tuple[DuelSet, ...] = ()

    def start_set(self, seed: bytes) -> "Duel":
        """Raises `ValueError` while a set goes on, and once the match is won."""
        if self.winner is not None:
            raise ValueError("the match has been won")
        if self.sets and not self.current.is_over:
            raise ValueError("the set is not over")
        return replace(self, sets=(*self.sets, DuelSet.start(self.ruleset, self.house_rules, seed)))

    @property
    def current(self) -> DuelSet:
        """The set that was started last."""
        if not self.sets:
            raise ValueError("no set has been started")
        return self.sets[-1]

    @property
    def seats(self) -> tuple[Seat, Seat]:
        return self.current.seats

    def foul(self, seat: int, placement: Placement, at_ms: float) -> Foul | None:
        return self.current.foul(_seat_lock(seat, placement, at_ms))

    def lock(self, seat: int, placement: Placement, at_ms: float) -> DuelTurn:
        """Lock the seat's next pair, by the set's clock. Raises `IllegalLock` for a foul."""
        current, move = self.current.after(_seat_lock(seat, placement, at_ms))
        return DuelTurn(seat, *move, replace(self, sets=(*self.sets[:-1], current)))

    def sets_won(self, seat: int) -> int:
        return sum(played.winner == seat for played in self.sets)

    @property
    def winner(self) -> int | None:
        needed = self.house_rules.sets_to_win
        return next((seat for seat in SEATS if self.sets_won(seat) == needed), None)

    def longest_chain(self, seat: int) -> int:
        return max((len(played.seats[seat].tally.chains) for played in self.sets), default=0)

    def ladder_points(self, seat: int, against: Level | None = None) -> LadderPoints:
        """`against` is the computer's level, if it has the other seat."""
        won = self.winner == _checked(seat)
        return ladder_points(
            self.ruleset, self.sets_won(seat), won, self.longest_chain(seat), against
        )


def _seat_lock(seat: int, placement: Placement, at_ms: float) -> SeatLock:
    return SeatLock(math.floor(at_ms), _checked(seat), placement)


def _checked(seat: int) -> int:
    if seat not in SEATS:
        raise ValueError(f"a seat is 0 or 1, not {seat!r}")
    return seat
