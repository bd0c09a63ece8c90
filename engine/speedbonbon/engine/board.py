"""The board: six columns of pieces, of which none floats."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from speedbonbon.engine.pieces import Candy, Colour, Pair, Piece, Placement, Rotation
from speedbonbon.engine.ruleset import CLASSIC_1

COLUMNS: Final = 6
ROWS: Final = 12
ENTRY_COLUMN: Final = 2
ENTRY_ROW: Final = ROWS - 1

PLACEMENTS: Final = tuple(Placement(column, turn) for column in range(COLUMNS) for turn in Rotation)
"""A placement's index here is its number in a move log. Two of them stick out at a wall."""

Cell = tuple[int, int]
"""A column from the left and a row from the bottom."""

_EMPTY = "."


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    """The four cells that touch this one. They may be off the board."""
    column, row = cell
    return (column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)


@dataclass(frozen=True, slots=True)
class Board:
    """Each column lists its pieces from the bottom up, so taking one out lets the rest fall."""

    columns: tuple[tuple[Piece, ...], ...] = ((),) * COLUMNS

    @classmethod
    def parse(cls, picture: str, ripening_pairs: int = CLASSIC_1.ripening_pairs) -> "Board":
        """Read rows as `rows` gives them, with white space between. Empty top rows are optional.

        Raises `ValueError` for a picture that shows no possible board.
        """
        rows = picture.split()
        if len(rows) > ROWS:
            raise ValueError(f"a board has at most {ROWS} rows, not {len(rows)}")
        columns: list[list[Piece]] = [[] for _ in range(COLUMNS)]
        for height, row in enumerate(reversed(rows)):
            if len(row) != COLUMNS:
                raise ValueError(f"the row {row!r} has {len(row)} cells, not {COLUMNS}")
            for column, symbol in zip(columns, row, strict=True):
                if symbol == _EMPTY:
                    continue
                piece = _piece(symbol, ripening_pairs)
                if len(column) < height:
                    raise ValueError(f"{symbol!r} in the row {row!r} floats above an empty cell")
                column.append(piece)
        return cls(tuple(map(tuple, columns)))

    def rows(self) -> tuple[str, ...]:
        """The board as text, top row first."""
        return tuple(
            "".join(_symbol(self.at((column, row))) for column in range(COLUMNS))
            for row in reversed(range(ROWS))
        )

    def at(self, cell: Cell) -> Piece | None:
        column, row = cell
        if 0 <= column < COLUMNS and 0 <= row < len(self.columns[column]):
            return self.columns[column][row]
        return None

    def pieces(self) -> Iterator[tuple[Cell, Piece]]:
        for column, pieces in enumerate(self.columns):
            for row, piece in enumerate(pieces):
                yield (column, row), piece

    def height(self, column: int) -> int:
        return len(self.columns[column])

    @property
    def piece_count(self) -> int:
        return sum(map(len, self.columns))

    @property
    def entry_is_occupied(self) -> bool:
        return self.height(ENTRY_COLUMN) > ENTRY_ROW

    def can_reach(self, placement: Placement) -> bool:
        """Whether both halves are on the board, with no full column between the entry and them."""
        if not Rotation.ABOVE <= placement.rotation <= Rotation.LEFT:
            return False
        ends = ENTRY_COLUMN, placement.column, placement.partner_column
        way = range(min(ends), max(ends) + 1)
        return all(0 <= column < COLUMNS and self.height(column) < ROWS for column in way)

    def reachable_placements(self) -> list[Placement]:
        return [placement for placement in PLACEMENTS if self.can_reach(placement)]

    def with_pieces(self, falling: Iterable[tuple[int, Piece]]) -> "Board":
        """Let each piece fall into its column. One that finds the column full is lost."""
        columns = list(self.columns)
        for column, piece in falling:
            if len(columns[column]) < ROWS:
                columns[column] += (piece,)
        return Board(tuple(columns))

    def with_pair(self, pair: Pair, placement: Placement) -> "Board":
        """Let each half fall into its column, the lower one first."""
        pivot = placement.column, pair.pivot
        partner = placement.partner_column, pair.partner
        partner_is_lower = placement.rotation == Rotation.BELOW
        return self.with_pieces((partner, pivot) if partner_is_lower else (pivot, partner))

    def without(self, cells: Collection[Cell]) -> "Board":
        return Board(
            tuple(
                tuple(piece for row, piece in enumerate(pieces) if (column, row) not in cells)
                for column, pieces in enumerate(self.columns)
            )
        )

    def ripened(self) -> tuple["Board", int]:
        """Count every candy down by one. Also tell how many became bonbons."""
        count = 0
        columns = [list(pieces) for pieces in self.columns]
        for pieces in columns:
            for row, piece in enumerate(pieces):
                if isinstance(piece, Candy):
                    pieces[row] = piece.counted_down()
                    count += isinstance(pieces[row], Colour)
        return Board(tuple(map(tuple, columns))), count


def _symbol(piece: Piece | None) -> str:
    match piece:
        case None:
            return _EMPTY
        case Colour():
            return piece.name
        case Candy(colour):
            return "#" if colour is None else colour.name.lower()


def _piece(symbol: str, ripening_pairs: int) -> Piece:
    if symbol == "#":
        return Candy()
    if symbol.upper() not in Colour.__members__:
        raise ValueError(f"{symbol!r} is no cell: use . for empty, A-E, a-e or #")
    colour = Colour[symbol.upper()]
    return colour if symbol.isupper() else Candy(colour, ripening_pairs)
