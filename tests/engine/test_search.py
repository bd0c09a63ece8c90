import json
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speedbonbon.engine import CLASSIC_1, Board, Placement, Rotation, Ruleset
from speedbonbon.engine.board import COLUMNS, PLACEMENTS
from speedbonbon.engine.pieces import Colour, Pair
from speedbonbon.engine.search import PythonBoard, encode_line
from tests.engine.helpers import boards, rulesets
from tests.engine.human_games import read_stretches

kernel = pytest.importorskip(
    "speedbonbon.engine.kernel.search_board", reason="the kernel is not built"
)

KERNEL_BOARDS = {path: partial(kernel.KernelBoard.from_board, path=path) for path in kernel.PATHS}
on_every_path = pytest.mark.parametrize("make", KERNEL_BOARDS.values(), ids=KERNEL_BOARDS)
with_the_twin_too = pytest.mark.parametrize(
    "make", [*KERNEL_BOARDS.values(), PythonBoard], ids=[*KERNEL_BOARDS, "python"]
)

AB = Pair(Colour.A, Colour.B)
ON_THE_BOARD = [each for each in PLACEMENTS if 0 <= each.partner_column < COLUMNS]
pairs = st.builds(Pair, st.sampled_from(Colour), st.sampled_from(Colour))
lines = st.lists(st.tuples(pairs, st.sampled_from(ON_THE_BOARD)), min_size=1, max_size=9)


@with_the_twin_too
def test_a_move_places_ripens_and_resolves(make):
    before = Board.parse("B..... AB.... AaBBC.", ripening_pairs=1)
    board = make(before, CLASSIC_1)
    after, steps, points = board.play(Pair(Colour.D, Colour.A), Placement(1, Rotation.ABOVE))
    assert (steps, points, after.heights) == (0, 0, (3, 4, 1, 1, 1, 0))
    assert after.to_board() == Board.parse(".A.... BD.... AB.... AABBC.")
    assert board.to_board() == before

    board = make(Board.parse("A..... A..... aBBB..", ripening_pairs=1), CLASSIC_1)
    after, steps, points = board.play(AB, Placement(1, Rotation.RIGHT))
    assert (after.to_board(), steps, points) == (Board(), 1, 8 * 10 * 3)


@on_every_path
@settings(max_examples=4 * settings().max_examples)
@given(boards, rulesets, lines)
def test_the_kernel_plays_like_its_twin(make, start, ruleset, line):
    ours, twin = make(start, ruleset), PythonBoard(start, ruleset)
    assert ours.play_line(encode_line(line))[1:] == twin.play_line(encode_line(line))[1:]
    for move in line:
        assert ours.heights == twin.heights
        assert ours.reachable_placements() == twin.reachable_placements()
        (ours, *chain), (twin, *expected) = ours.play(*move), twin.play(*move)
        assert (ours.to_board(), chain) == (twin.to_board(), expected)
    assert make(start, ruleset).play_line(encode_line(line))[0] == ours


@with_the_twin_too
def test_boards_compare_by_their_pieces(make):
    empty = make(Board(), CLASSIC_1)
    upright, _, _ = empty.play(AB, Placement(0, Rotation.ABOVE))
    upside_down, _, _ = empty.play(Pair(Colour.B, Colour.A), Placement(0, Rotation.BELOW))
    assert upright == upside_down != empty
    assert len({empty, upright, upside_down, make(Board(), Ruleset(id="x", pop_size=3))}) == 2


@with_the_twin_too
@pytest.mark.parametrize(("column", "rotation"), [(0, 3), (5, 1), (6, 0), (-1, 1), (64, 0)])
def test_a_placement_off_the_board_is_refused(make, column, rotation):
    with pytest.raises(ValueError, match="a move needs"):
        make(Board(), CLASSIC_1).play(AB, Placement(column, Rotation(rotation)))


@with_the_twin_too
@pytest.mark.parametrize("move", [(0, 0), (5, 0, 0), (0, 5, 0), (0, 0, 3), (0, 0, 24)])
def test_a_line_with_a_bad_move_is_refused(make, move):
    with pytest.raises(ValueError, match="a move needs"):
        make(Board(), CLASSIC_1).play_line(bytes([0, 0, 0, *move]))


@on_every_path
def test_human_games_have_the_chains_on_record(make, shared_data):
    for stretch in read_stretches(shared_data / "human_games.jsonl"):
        board, steps, _ = make(stretch.board, CLASSIC_1).play_line(encode_line(stretch.moves))
        assert steps == stretch.steps
        assert stretch.final_rows in (None, board.to_board().rows())


@on_every_path
def test_chains_of_other_engines(make, shared_data):
    """The last two bonbons are taken off each board, so that a move can put them back."""
    checked = 0
    for line in (shared_data / "chains.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        board = Board.parse(" ".join(case["board"]))
        for column, pieces in enumerate(board.columns):
            if [type(piece) for piece in pieces[-2:]] == [Colour, Colour]:
                before = board.without({(column, len(pieces) - 1), (column, len(pieces) - 2)})
                move = Pair(*pieces[-2:]), Placement(column, Rotation.ABOVE)
                after, steps, points = make(before, CLASSIC_1).play(*move)
                assert list(after.to_board().rows()) == case["final"]
                assert steps == len(case["steps"])
                assert points == sum(step["points"] for step in case["steps"])
                checked += 1
                break
    assert checked > 1800
