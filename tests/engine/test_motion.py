import pytest
from hypothesis import given

from speedbonbon.engine import Board, Key, Rotation
from speedbonbon.engine.motion import ENTRY, STEERING_KEYS, Position
from tests.engine.helpers import board_of_heights, open_skylines, played

ABOVE, RIGHT, BELOW, LEFT = Rotation
EMPTY = Board()
SHAFT = board_of_heights(0, 12, 0, 12, 0, 0)
HIGH_FLOOR = board_of_heights(11, 11, 11, 11, 11, 11)


def wiggle(count, every_ms=10):
    return [(every_ms * (n + 1), (Key.LEFT, Key.RIGHT)[n % 2]) for n in range(count)]


@pytest.mark.parametrize(
    ("board", "before", "key", "after"),
    [
        pytest.param(EMPTY, (2, 5, ABOVE), Key.TURN_LEFT, (2, 5, LEFT), id="stays"),
        pytest.param(EMPTY, (5, 5, ABOVE), Key.TURN_RIGHT, (4, 5, RIGHT), id="off the wall"),
        pytest.param(EMPTY, (2, 0, RIGHT), Key.TURN_RIGHT, (2, 1, BELOW), id="off the floor"),
        pytest.param(SHAFT, (2, 5, ABOVE), Key.TURN_RIGHT, (2, 6, BELOW), id="in a shaft"),
        pytest.param(SHAFT, (2, 6, BELOW), Key.TURN_LEFT, (2, 5, ABOVE), id="and back"),
        pytest.param(EMPTY, (2, 12, BELOW), Key.TURN_RIGHT, (2, 11, ABOVE), id="above the board"),
    ],
)
def test_turning(board, before, key, after):
    assert Position(*before).steered(key, board) == after


def test_left_alone_a_pair_falls_rests_and_locks():
    pair = played(EMPTY)
    assert (pair.position, pair.locked_at_ms) == ((2, 0, ABOVE), 11 * 100 + 500)


def test_the_timer_acts_before_a_key_of_the_same_millisecond():
    ledge = board_of_heights(0, 11, 0, 0, 0, 0)
    assert played(ledge, (99, Key.LEFT)).position.column == 1
    assert played(ledge, (100, Key.LEFT)).position.column == 2


def test_keys_do_nothing_before_the_pair_appears_or_after_it_locks():
    presses = (49, Key.DROP), (50, Key.LEFT), (50, Key.DROP), (50, Key.LEFT)
    pair = played(EMPTY, *presses, appears_at_ms=50)
    assert (pair.position.column, pair.locked_at_ms) == (1, 50)


def test_down_sets_the_timer_anew_but_does_nothing_at_rest():
    assert played(EMPTY, (30, Key.DOWN)).locked_at_ms == 30 + 10 * 100 + 500
    assert played(HIGH_FLOOR, (30, Key.DOWN)).locked_at_ms == 500


@pytest.mark.parametrize(("shifts", "locked_at_ms"), [(1, 510), (8, 580), (9, 580)])
def test_a_resting_pair_waits_at_most_eight_times(shifts, locked_at_ms):
    assert played(HIGH_FLOOR, *wiggle(shifts)).locked_at_ms == locked_at_ms


def test_a_blocked_shift_does_not_restart_the_timer_but_any_turn_does():
    plugged = board_of_heights(0, 12, 11, 12, 0, 0)
    assert played(plugged, (400, Key.LEFT)).locked_at_ms == 500
    assert played(plugged, (400, Key.TURN_LEFT)).locked_at_ms == 900


@pytest.mark.parametrize(("shift_ms", "falls_at_ms"), [(10, 110), (450, 500)])
def test_leaving_a_ledge_cuts_the_timer_to_the_fall_time(shift_ms, falls_at_ms):
    ledge = board_of_heights(0, 10, 11, 0, 0, 0)
    assert played(ledge, (shift_ms, Key.LEFT)).locked_at_ms == falls_at_ms + 500


def test_a_pair_that_lands_without_restarts_locks_at_once():
    ledge = board_of_heights(0, 11, 11, 10, 10, 0)
    off_the_ledge = [*wiggle(8), (90, Key.RIGHT)]
    assert played(ledge, *off_the_ledge).locked_at_ms == 190
    pair = played(ledge, *off_the_ledge, (95, Key.DOWN), (95, Key.RIGHT))
    assert (pair.position.column, pair.locked_at_ms) == (3, 95)


def test_the_deadline_locks_a_pair_that_still_has_time_on_its_timer():
    # Each step down the stairs earns a fresh rest without using up a restart.
    stairs = board_of_heights(0, 11, 11, 10, 9, 9)
    steps_down = [(3490, Key.RIGHT), (3990, Key.RIGHT), (4490, Key.RIGHT)]
    pair = played(stairs, *wiggle(6, every_ms=499), *steps_down, fall_ms=10)
    assert pair.locked_at_ms == 12 * 10 + 9 * 500


@given(open_skylines)
def test_the_rule_of_reach_is_exactly_what_motion_can_do(board):
    reached, unexplored = {ENTRY}, [ENTRY]
    while unexplored:
        position = unexplored.pop()
        moves = {position.steered(key, board) for key in STEERING_KEYS}
        if not position.rests(board):
            moves.add(position.moved(0, -1))
        unexplored += moves - reached
        reached |= moves
    assert all(position.fits(board) for position in reached)
    assert {position.placement for position in reached} == set(board.reachable_placements())
