"""Each lesson is proved by trying every placement of every pair."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest

from speedbonbon.engine import CLASSIC_1, Board, IllegalLock, Placement, Rotation, resolve
from speedbonbon.engine.game import Foul
from speedbonbon.engine.school import LESSONS, Attempt, Goal, Measure, State
from speedbonbon.replays.school import advice_in

STRAIGHT_DOWN = Placement(2, Rotation.ABOVE)
LESSON = {lesson.id: lesson for lesson in LESSONS}

each_lesson = pytest.mark.parametrize("name", LESSON)


@cache
def endings(name, state):
    found = [ending for ending in _all_endings(name) if ending.state is state]
    assert found, f"no attempt at {name} is {state}"
    return found


@cache
def _all_endings(name):
    return list(Attempt.start(LESSON[name]).endings())


def solutions(name):
    return endings(name, State.SOLVED)


def failures(name):
    return endings(name, State.FAILED)


def played_out(attempt, choose):
    while attempt.state is State.IN_PLAY:
        attempt = attempt.after(choose(attempt))
    return attempt


def advised(attempt):
    return advice_in(attempt).advice.placement


def placements(attempt):
    return tuple(turn.placement for turn in attempt.turns)


def played(name, line):
    attempt = Attempt.start(LESSON[name])
    for placement in line:
        attempt = attempt.after(placement)
    return attempt


def last_chain(attempt):
    return attempt.turns[-1].chain


def fall_between_halves(name, attempt):
    [turn], height = attempt.turns, LESSON[name].board.height
    return abs(height(turn.placement.column) - height(turn.placement.partner_column))


def test_the_lessons_are_those_of_the_rules_in_their_order():
    named = (
        "vier platzen, quer legen, die halbe Hälfte, erste Kette, Kandis schicken, Treppe, "
        "Kandis schmilzt, Kandis reift, blankes Blech, vorbauen, zwei Farben auf einmal, "
        "große Kette"
    )
    assert [lesson.title.de.lower() for lesson in LESSON.values()] == named.lower().split(", ")


@each_lesson
def test_a_lesson_has_its_words_in_both_languages(name):
    for text in (LESSON[name].title, LESSON[name].tip):
        assert all(text)
        assert text.de != text.en


@each_lesson
def test_a_lesson_begins_still_and_in_the_colours_of_the_ruleset(name):
    lesson, game = LESSON[name], LESSON[name].game()
    assert not resolve(lesson.board, CLASSIC_1).steps
    assert Attempt.start(lesson).state is State.IN_PLAY
    assert (game.pair(), *game.previews) == lesson.pairs
    assert "e" not in lesson.picture.lower()


@each_lesson
def test_a_lesson_can_be_solved_and_only_with_all_of_its_pairs(name):
    assert {len(solution.turns) for solution in solutions(name)} == {len(LESSON[name].pairs)}


@each_lesson
def test_the_advice_solves_a_lesson(name):
    assert played_out(Attempt.start(LESSON[name]), advised).state is State.SOLVED


@each_lesson
def test_dropping_every_pair_straight_down_fails_a_lesson(name):
    assert played_out(Attempt.start(LESSON[name]), lambda _: STRAIGHT_DOWN).state is State.FAILED


@pytest.mark.parametrize("name", [name for name in LESSON if len(LESSON[name].pairs) > 1])
def test_the_advice_solves_from_wherever_that_is_still_possible(name):
    lines = map(placements, solutions(name))
    for beginning in {line[:length] for line in lines for length in range(1, len(line))}:
        attempt = played(name, beginning)
        assert advice_in(attempt).goal_is_reachable
        assert played_out(attempt, advised).state is State.SOLVED


def test_a_player_who_has_strayed_is_told_so_and_advised_to_take_the_most_points():
    strayed = played("staircase", [Placement(5, Rotation.ABOVE)])
    advice, goal_is_reachable = advice_in(strayed)
    most = max(ending.game.score for ending in strayed.endings())
    assert not goal_is_reachable
    assert strayed.after(advice.placement).game.score == most > strayed.game.score


def test_four_pop_takes_no_turning():
    rotations = {solution.turns[0].placement.rotation for solution in solutions("four-pop")}
    assert Rotation.ABOVE in rotations


def test_lay_it_flat_takes_a_lying_pair_that_stays_whole():
    for solution in solutions("lay-it-flat"):
        assert solution.turns[0].placement.rotation in (Rotation.LEFT, Rotation.RIGHT)
        assert fall_between_halves("lay-it-flat", solution) == 0


def test_split_the_pair_takes_a_half_that_falls_on_alone():
    for solution in solutions("split-the-pair"):
        assert fall_between_halves("split-the-pair", solution) > 1


def test_first_chain_is_not_solved_by_a_mere_pop():
    assert all(len(last_chain(solution).steps) == 2 for solution in solutions("first-chain"))
    assert any(last_chain(failure).steps for failure in failures("first-chain"))


def test_send_candy_takes_more_points_than_the_plainest_chain_earns():
    needed = LESSON["send-candy"].goal.amount * CLASSIC_1.candy_points
    assert all(last_chain(solution).points >= needed for solution in solutions("send-candy"))
    assert any(len(last_chain(failure).steps) == 2 for failure in failures("send-candy"))


def test_in_the_staircase_each_step_is_a_column_of_three_and_one_that_fell_beside_it():
    for solution in solutions("staircase"):
        steps = last_chain(solution).steps
        for column, (before, step) in enumerate(pairwise(steps), start=3):
            [group] = step.groups
            [(fallen_column, _)] = group.cells - {(column, 0), (column, 1), (column, 2)}
            assert fallen_column == column - 1
            assert group.colour in before.board.columns[column - 1][3:]


def test_candy_melts_only_beside_the_right_pop():
    for solution in solutions("candy-melts"):
        assert not any(map(str.islower, "".join(solution.game.board.rows())))
        assert not solution.turns[0].ripened
    assert any(last_chain(failure).steps for failure in failures("candy-melts"))


def test_candy_ripens_cannot_be_solved_with_candy_that_ripens_later():
    assert all(solution.turns[-1].ripened for solution in solutions("candy-ripens"))
    lesson = LESSON["candy-ripens"]
    unripe = replace(lesson, candy_countdown=lesson.candy_countdown + 1)
    assert not Attempt.start(unripe).can_be_solved()


def test_clean_tray_leaves_nothing():
    assert all(solution.game.board.piece_count == 0 for solution in solutions("clean-tray"))
    assert any(failure.game.board.piece_count == 4 for failure in failures("clean-tray"))


@pytest.mark.parametrize("name", ["build-ahead", "big-chain"])
def test_a_long_chain_takes_two_quiet_pairs_although_the_first_could_pop(name):
    for solution in solutions(name):
        assert [bool(turn.chain.steps) for turn in solution.turns] == [False, False, True]
    assert any(failure.turns[0].chain.steps for failure in failures(name))


def test_two_colours_earns_the_colour_bonus():
    for solution in solutions("two-colours"):
        assert last_chain(solution).working == f"8×10×{CLASSIC_1.colour_bonus}"


def test_the_big_chain_is_longer_than_the_advised_chain_of_any_other_lesson():
    *others, big = (played_out(Attempt.start(lesson), advised) for lesson in LESSONS)
    assert len(last_chain(big).steps) >= 2 * max(len(last_chain(each).steps) for each in others)


@pytest.mark.parametrize(
    ("measure", "reached"),
    [
        (Measure.BONBONS_POPPED, 4 + 8 + 8),
        (Measure.CHAIN_STEPS, 2),
        (Measure.CANDY_SENT, (280 + 240 + 40) // CLASSIC_1.candy_points),
        (Measure.CANDY_MELTED, 2),
        (Measure.ALL_CLEARS, 1),
        (Measure.COLOURS_AT_ONCE, 2),
    ],
)
def test_a_measure_covers_all_chains_of_an_attempt(measure, reached):
    pictures = ["B..... A..... AA.... ABBB#D", "AAAA.. BBBB#.", "AAAA.C"]
    boards = map(Board.parse, pictures)
    assert measure.of([resolve(board, CLASSIC_1) for board in boards]) == reached
    assert measure.of([]) == 0


def test_an_attempt_ends_with_the_pair_that_reaches_the_goal():
    early = replace(LESSON["four-pop"], pair_letters="AA BB")
    solved = Attempt.start(early).after(Placement(0, Rotation.ABOVE))
    assert solved.state is State.SOLVED
    assert advice_in(solved) is None
    with pytest.raises(IllegalLock) as raised:
        solved.after(STRAIGHT_DOWN)
    assert raised.value.foul is Foul.MOVE_AFTER_END


def test_an_attempt_fails_when_the_entry_is_blocked():
    tower = replace(LESSONS[0], picture="..#... " * 10, pair_letters="AB AA")
    attempt = Attempt.start(replace(tower, goal=Goal(Measure.CHAIN_STEPS, 1)))
    assert attempt.after(STRAIGHT_DOWN).state is State.FAILED
