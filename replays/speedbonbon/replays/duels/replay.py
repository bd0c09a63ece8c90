"""All that it takes to play a match again."""

from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

from speedbonbon.engine.computer import Level
from speedbonbon.engine.duel.rules import SEATS, HouseRules
from speedbonbon.engine.generators import SEED_BYTES
from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.replays.log import MAX_LOG_BYTES

DUEL: Final = "duel"
"""Stands where a solo run has its mode."""

AnyMode = Mode | Literal["duel"]

MAX_SETS: Final = 100
"""Five decide any match, but a set can count for nobody."""


class Contestant(NamedTuple):
    """A player or the computer. With neither, it is a player whose name is not known."""

    player_id: str = ""
    computer: Level | None = None


class SetLogs(NamedTuple):
    seed: bytes
    logs: tuple[bytes, ...]
    """A placement log for each seat."""


@dataclass(frozen=True, slots=True)
class DuelReplay:
    """Raises `ValueError` if it lacks the shape of a match. What is in a log is the verdict's."""

    ruleset: Ruleset
    house_rules: HouseRules
    seats: tuple[Contestant, ...]
    sets: tuple[SetLogs, ...]
    claimed_winner: int | None = None
    id: str | int | None = None

    def __post_init__(self) -> None:
        if len(self.seats) != len(SEATS):
            raise ValueError(f"a duel has 2 seats, not {len(self.seats)}")
        if any(seat.player_id and seat.computer for seat in self.seats):
            raise ValueError("a seat has a player_id or a computer, not both")
        if any(isinstance(seat.player_id, Level) for seat in self.seats):
            raise ValueError("a level is no player_id: write Contestant(computer=level)")
        if self.claimed_winner not in (None, *SEATS):
            raise ValueError(f"claimed_winner must be seat 0 or 1, not {self.claimed_winner}")
        if not 1 <= len(self.sets) <= MAX_SETS:
            raise ValueError(f"a duel has 1 to {MAX_SETS} sets, not {len(self.sets)}")
        for number, (seed, logs) in enumerate(self.sets, 1):
            if len(seed) != SEED_BYTES:
                raise ValueError(f"set {number}: a seed has {SEED_BYTES} bytes, not {len(seed)}")
            if len(logs) != len(SEATS):
                raise ValueError(f"set {number}: a set has 2 logs, not {len(logs)}")
        if (size := self.log_bytes) > MAX_LOG_BYTES:
            raise ValueError(f"the logs have {size} bytes in all, and the limit is {MAX_LOG_BYTES}")

    @property
    def log_bytes(self) -> int:
        return sum(len(log) for _, logs in self.sets for log in logs)
