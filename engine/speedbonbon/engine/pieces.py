"""What lies on the board, and how a pair is put there."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple


class Colour(IntEnum):
    """A bonbon is nothing but its colour."""

    A = 0
    B = 1
    C = 2
    D = 3
    E = 4


@dataclass(frozen=True, slots=True)
class Candy:
    """The nuisance piece. Without a colour it never ripens."""

    colour: Colour | None = None
    countdown: int = 0

    def counted_down(self) -> "Piece":
        """What this candy is one pair later."""
        if self.colour is None:
            return self
        return self.colour if self.countdown == 1 else Candy(self.colour, self.countdown - 1)


Piece = Colour | Candy


class Pair(NamedTuple):
    pivot: Colour
    partner: Colour


_OFFSETS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Rotation(IntEnum):
    """Where the partner is, seen from the pivot."""

    ABOVE = 0
    RIGHT = 1
    BELOW = 2
    LEFT = 3

    @property
    def offset(self) -> tuple[int, int]:
        """The columns and rows from the pivot to the partner."""
        return _OFFSETS[self]

    def turned(self, quarters_clockwise: int) -> "Rotation":
        return Rotation((self + quarters_clockwise) % 4)


class Placement(NamedTuple):
    """Where a pair locks: the pivot's column, and the rotation."""

    column: int
    rotation: Rotation

    @property
    def partner_column(self) -> int:
        return self.column + _OFFSETS[self.rotation][0]  # A plain number will do.
