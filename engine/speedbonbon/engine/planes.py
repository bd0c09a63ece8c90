"""A board as bit planes, which is how the kernel holds it, and the hash that is made from them.

A piece is six bits. The lower three are its kind: a colour plus 1, or 7 for candy that never
ripens. The upper three are a candy's countdown. Plane `n` is a 128-bit little-endian number that
holds bit `n` of every piece, at bit `16 × column + row`.
"""

import struct

from speedbonbon.engine.board import COLUMNS, ROWS, Board
from speedbonbon.engine.pieces import Candy, Colour, Piece
from speedbonbon.engine.ruleset import BOUNDS

_KIND_BITS = 3
_PIECE_BITS = 6
_COLUMN_BITS = 16
_PLANE_BYTES = 16
_WORDS = struct.Struct("<12Q")

_WORD_MASK = 2**64 - 1
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15

_PIECE_BY_CODE: dict[int, Piece] = {
    **{
        colour + 1 | countdown << _KIND_BITS: Candy(colour, countdown) if countdown else colour
        for colour in Colour
        for countdown in range(BOUNDS["ripening_pairs"].most + 1)
    },
    7: Candy(),
}
_CODE_BY_PIECE = {piece: code for code, piece in _PIECE_BY_CODE.items()}


def to_planes(board: Board) -> bytes:
    """Raises `ValueError` for a board that no ruleset can bring about."""
    planes = [0] * _PIECE_BITS
    for (column, row), piece in board.pieces():
        code = _CODE_BY_PIECE.get(piece)
        if code is None or column >= COLUMNS or row >= ROWS:
            raise ValueError(f"no board holds {piece!r} in column {column}, row {row}")
        for bit in range(code.bit_length()):
            planes[bit] |= (code >> bit & 1) << _COLUMN_BITS * column + row
    return b"".join(plane.to_bytes(_PLANE_BYTES, "little") for plane in planes)


def from_planes(data: bytes) -> Board:
    starts = range(0, len(data), _PLANE_BYTES)
    planes = [int.from_bytes(data[start : start + _PLANE_BYTES], "little") for start in starts]

    def code_at(column: int, row: int) -> int:
        place = _COLUMN_BITS * column + row
        return sum((plane >> place & 1) << bit for bit, plane in enumerate(planes))

    return Board(
        tuple(
            tuple(_PIECE_BY_CODE[code] for row in range(ROWS) if (code := code_at(column, row)))
            for column in range(COLUMNS)
        )
    )


def board_hash(board: Board) -> int:
    """64 well-mixed bits, countdowns included. Hashes are stored, so this must never change.

    It tells boards apart, but it is not cryptographic.
    """
    words = enumerate(_WORDS.unpack(to_planes(board)), start=1)
    return sum(_mixed(word + number * _GOLDEN_GAMMA) for number, word in words) & _WORD_MASK


def _mixed(word: int) -> int:
    """SplitMix64's finaliser."""
    word &= _WORD_MASK
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & _WORD_MASK
    word = (word ^ word >> 27) * 0x94D049BB133111EB & _WORD_MASK
    return word ^ word >> 31
