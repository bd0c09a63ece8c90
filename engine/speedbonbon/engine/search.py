"""A board for looking ahead: place a pair, ripen, resolve, and nothing else of a turn."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol, Self

from speedbonbon.engine.board import COLUMNS, PLACEMENTS, Board
from speedbonbon.engine.chain import resolve
from speedbonbon.engine.pieces import Colour, Pair, Placement
from speedbonbon.engine.ruleset import Ruleset

try:
    from speedbonbon.engine.kernel.search_board import KernelBoard
except ImportError:
    _KERNEL_IS_BUILT = False
else:
    _KERNEL_IS_BUILT = True

_MOVE_BYTES = 3
_BAD_MOVE = "a move needs two colours and a placement on the board"


class SearchBoard(Protocol):
    """An immutable board that knows its ruleset. It compares and hashes by its pieces alone."""

    @property
    def heights(self) -> tuple[int, ...]: ...

    def to_board(self) -> Board: ...

    def reachable_placements(self) -> list[Placement]: ...

    def play(self, pair: Pair, placement: Placement) -> tuple[Self, int, int]:
        """The next board, the chain's steps, and its points without those for an all clear.

        The placement need not be reachable. Raises `ValueError` if it is off the board.
        """

    def play_line(self, line: bytes) -> tuple[Self, bytes, int]:
        """Play the moves of `encode_line`: the last board, each move's steps, and all points."""


def search_board(board: Board, ruleset: Ruleset) -> SearchBoard:
    """The kernel's board, or its Python twin if the kernel was not built."""
    if _KERNEL_IS_BUILT:
        return KernelBoard.from_board(board, ruleset)
    return PythonBoard(board, ruleset)


def encode_line(moves: Iterable[tuple[Pair, Placement]]) -> bytes:
    """Three bytes a move: the pivot's colour, the partner's, and the placement's number."""
    return b"".join(bytes([*pair, PLACEMENTS.index(placement)]) for pair, placement in moves)


@dataclass(frozen=True, slots=True)
class PythonBoard:
    """`SearchBoard` on the readable engine."""

    _board: Board
    _ruleset: Ruleset = field(compare=False)

    @property
    def heights(self) -> tuple[int, ...]:
        return tuple(map(len, self._board.columns))

    def to_board(self) -> Board:
        return self._board

    def reachable_placements(self) -> list[Placement]:
        return self._board.reachable_placements()

    def play(self, pair: Pair, placement: Placement) -> tuple["PythonBoard", int, int]:
        if placement not in PLACEMENTS or not 0 <= placement.partner_column < COLUMNS:
            raise ValueError(_BAD_MOVE)
        board, _ = self._board.with_pair(pair, placement).ripened()
        chain = resolve(board, self._ruleset)
        return PythonBoard(chain.board, self._ruleset), len(chain.steps), chain.points

    def play_line(self, line: bytes) -> tuple["PythonBoard", bytes, int]:
        board, all_steps, all_points = self, bytearray(), 0
        for start in range(0, len(line), _MOVE_BYTES):
            board, steps, points = board.play(*_decode_move(line[start : start + _MOVE_BYTES]))
            all_steps.append(steps)
            all_points += points
        return board, bytes(all_steps), all_points


def _decode_move(move: bytes) -> tuple[Pair, Placement]:
    try:
        pivot, partner, number = move
        return Pair(Colour(pivot), Colour(partner)), PLACEMENTS[number]
    except (ValueError, IndexError):
        raise ValueError(_BAD_MOVE) from None
