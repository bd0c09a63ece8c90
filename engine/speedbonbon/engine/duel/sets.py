"""A set: two seats on one clock."""

from dataclasses import dataclass
from typing import Final, NamedTuple

from speedbonbon.engine.board import ENTRY_COLUMN
from speedbonbon.engine.duel.rules import SEATS, HouseRules
from speedbonbon.engine.duel.seat import Move, Parcel, Seat
from speedbonbon.engine.generators import SeededSource
from speedbonbon.engine.pieces import Placement, Rotation
from speedbonbon.engine.playfield import Foul, IllegalLock
from speedbonbon.engine.ruleset import Ruleset

STRAIGHT_DOWN: Final = Placement(ENTRY_COLUMN, Rotation.ABOVE)


class SeatLock(NamedTuple):
    """These sort in the order in which they are taken."""

    at_ms: int
    seat: int
    placement: Placement


@dataclass(frozen=True, slots=True)
class DuelSet:
    seed: bytes
    seats: tuple[Seat, Seat]

    @classmethod
    def start(cls, ruleset: Ruleset, house_rules: HouseRules, seed: bytes) -> "DuelSet":
        rules, heat_ms = house_rules.applied_to(ruleset), house_rules.heat_ms(ruleset)
        first, second = (Seat(rules, heat_ms, SeededSource(seed, seat)) for seat in SEATS)
        return cls(seed, (first, second))

    @property
    def play_ms(self) -> int:
        """The time of the latest lock."""
        return max(seat.last_lock_ms for seat in self.seats)

    @property
    def is_over(self) -> bool:
        """If seat 0 has ended it, seat 1 can still lock in the same millisecond."""
        return any(seat.ending for seat in self.seats)

    @property
    def winner(self) -> int | None:
        """None while the set goes on, and if it counts for nobody."""
        standing = [number for number in SEATS if not self.seats[number].ending]
        return standing[0] if len(standing) == 1 else None

    @property
    def next_time_out(self) -> SeatLock | None:
        """The lock that the table must make itself, unless that seat locks before."""
        locks = (SeatLock(self.seats[seat].deadline_ms, seat, STRAIGHT_DOWN) for seat in SEATS)
        return min((lock for lock in locks if not self._is_after_end(lock)), default=None)

    def foul(self, lock: SeatLock) -> Foul | None:
        if self._is_after_end(lock):
            return Foul.MOVE_AFTER_END
        rival_number = 1 - lock.seat
        rival, place = self.seats[rival_number], lock[:2]
        if rival.pairs and place < (rival.last_lock_ms, rival_number):
            return Foul.OUT_OF_ORDER
        own_foul = self.seats[lock.seat].foul(lock.placement, lock.at_ms)
        if not own_foul and not rival.ending and place > (rival.deadline_ms, rival_number):
            return Foul.OUT_OF_ORDER
        return own_foul

    def after(self, lock: SeatLock) -> tuple["DuelSet", Move]:
        """Raises `IllegalLock` for a foul."""
        if foul := self.foul(lock):
            raise IllegalLock(foul)
        seat, move = self.seats[lock.seat].after(lock.placement, lock.at_ms)
        rival = self.seats[1 - lock.seat].receiving(Parcel(move.candy.sent, seat.appears_at_ms))
        return DuelSet(self.seed, (rival, seat) if lock.seat else (seat, rival)), move

    def _is_after_end(self, lock: SeatLock) -> bool:
        first, second = self.seats
        shares_the_millisecond = lock.seat == 1 and lock.at_ms <= first.last_lock_ms
        return bool(second.ending or (first.ending and not shares_the_millisecond))
