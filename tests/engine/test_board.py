import pytest

from speedbonbon.engine import Board, Placement, Rotation
from speedbonbon.engine.pieces import Colour, Pair
from tests.engine.helpers import board_of_heights

PAIR = Pair(pivot=Colour.A, partner=Colour.B)


def test_a_picture_reads_back_as_twelve_rows():
    assert Board.parse("a#.... ABCDE.").rows() == ("......",) * 10 + ("a#....", "ABCDE.")


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        ("AAAAA", "5 cells"),
        ("...... " * 13, "not 13"),
        ("..F...", "'F' is no cell"),
        ("A..... .B....", "floats"),
    ],
)
def test_an_impossible_picture_is_refused(picture, cause):
    with pytest.raises(ValueError, match=cause):
        Board.parse(picture)


@pytest.mark.parametrize(
    ("rotation", "picture"),
    [
        (Rotation.ABOVE, "..B... ..A... ..C..."),
        (Rotation.RIGHT, "..A... ..CB.."),
        (Rotation.BELOW, "..A... ..B... ..C..."),
        (Rotation.LEFT, "..A... .BC..."),
    ],
)
def test_each_half_falls_into_its_column(rotation, picture):
    assert Board.parse("..C...").with_pair(PAIR, Placement(2, rotation)) == Board.parse(picture)


@pytest.mark.parametrize(("rotation", "top"), [(Rotation.ABOVE, "A"), (Rotation.BELOW, "B")])
def test_the_upper_half_is_lost_above_the_board(rotation, top):
    board = board_of_heights(11, 0, 0, 0, 0, 0).with_pair(PAIR, Placement(0, rotation))
    assert board == Board.parse(f"{top}..... " + "#..... " * 11)


def test_candy_ripens_when_its_countdown_ends():
    board, first = Board.parse("b#C...", ripening_pairs=2).ripened()
    assert (board.rows()[-1], first) == ("b#C...", 0)
    board, second = board.ripened()
    assert (board.rows()[-1], second) == ("B#C...", 1)


def test_a_full_column_hides_those_behind_it():
    placements = board_of_heights(0, 12, 0, 11, 12, 0).reachable_placements()
    assert placements == [(2, 0), (2, 1), (2, 2), (3, 0), (3, 2), (3, 3)]
