import pytest
from hypothesis import given

from speedbonbon.engine import Board
from speedbonbon.engine.board import ROWS
from speedbonbon.engine.pieces import Candy, Colour
from speedbonbon.engine.planes import board_hash, from_planes, to_planes
from tests.engine.helpers import board_of_heights, boards


@given(boards)
def test_planes_hold_the_whole_board(board):
    assert from_planes(to_planes(board)) == board


@pytest.mark.parametrize(
    "board",
    [
        board_of_heights(ROWS + 1, 0, 0, 0, 0, 0),
        board_of_heights(0, 0, 0, 0, 0, 0, 1),
        Board().with_pieces([(0, Candy(Colour.A, 8))]),
    ],
)
def test_an_impossible_board_is_refused(board):
    with pytest.raises(ValueError, match="no board holds"):
        to_planes(board)


def test_the_hash_is_frozen():
    """Hashes are stored. If this fails, mend the code."""
    assert board_hash(Board()) == 0x0BE507AE781347E8
    assert board_hash(Board.parse("a...#. ABCDEe")) == 0x1D2F17BD7BD4313E
    assert board_hash(Board.parse("a...#. ABCDEe", ripening_pairs=7)) == 0x1ECF2BBEF7C8B0D3


def test_one_more_piece_changes_about_half_of_the_hash():
    changed_bits = [
        (board_hash(Board()) ^ board_hash(Board().with_pieces([(column, colour)]))).bit_count()
        for column in range(6)
        for colour in Colour
    ]
    assert min(changed_bits) >= 16
    assert max(changed_bits) <= 48
