from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speedbonbon.engine import (
    CLASSIC_1,
    Board,
    Ending,
    Game,
    IllegalLock,
    Mode,
    Placement,
    Rotation,
)
from speedbonbon.engine.board import COLUMNS, ROWS
from speedbonbon.engine.game import Foul
from speedbonbon.engine.generators import candy_drop_from
from tests.engine.helpers import game_on, modes, rulesets, seeds

LEFT_EDGE = Placement(0, Rotation.ABOVE)
MIDDLE = Placement(2, Rotation.ABOVE)


def test_the_tenth_pair_brings_three_candy_and_a_longer_delay():
    game = game_on(pairs=9).play(LEFT_EDGE, 100).game
    assert game.board == Board.parse("""
        D.....
        Caaa..
    """)
    assert (game.pending_candy, game.candy_drops, game.appears_at_ms) == (0, 1, 550)


def test_a_chain_delays_candy_but_cancels_none():
    turn = game_on(".AAB..", pair="AA", pairs=19, pending_candy=5).play(MIDDLE, 0)
    assert (turn.candy_dropped, turn.game.pending_candy, turn.game.appears_at_ms) == (0, 9, 600)


def test_an_all_clear_wipes_even_the_wave_of_its_own_turn():
    game = game_on(".AA...", pair="AA", pairs=9, pending_candy=5).play(MIDDLE, 0).game
    assert (game.score, game.pending_candy, game.tally.all_clears) == (2040, 0, 1)


def test_at_most_24_candy_fall_at_once():
    game = game_on(pending_candy=30).play(LEFT_EDGE, 0).game
    assert (game.board.piece_count, game.pending_candy) == (26, 6)


def test_lost_candy_is_still_a_drop():
    game = game_on(".#.... " * 12, pending_candy=1).play(MIDDLE, 0).game
    assert game.board.piece_count == 14
    assert (game.pending_candy, game.candy_drops, game.appears_at_ms) == (0, 1, 450)


def test_candy_ripens_with_the_third_pair_and_can_start_a_chain():
    game = game_on("AAAa..")
    scores = []
    for _ in range(3):
        game = game.play(Placement(5, Rotation.ABOVE), game.appears_at_ms).game
        scores.append(game.score)
    assert scores == [0, 0, 40]
    assert game.tally.ripened == 1


@pytest.mark.parametrize(("pairs", "ending"), [(98, Ending.TOPPED_OUT), (99, Ending.COMPLETED)])
def test_the_pair_limit_comes_before_a_full_entry(pairs, ending):
    game = game_on("..#... " * 10, mode=Mode.DAILY, pairs=pairs)
    assert game.play(MIDDLE, 0).game.ending == ending


def test_a_chain_can_free_the_entry_in_time():
    game = game_on("..A... " * 2 + "..#... " * 8, pair="AA")
    assert game.play(MIDDLE, 0).game.ending is None


@pytest.mark.parametrize(
    ("mode", "pairs", "fall_ms"),
    [
        (Mode.ENDLESS, 14, 550),
        (Mode.DAILY, 15, 470),
        (Mode.ENDLESS, 9000, 60),
        (Mode.PRACTICE, 75, 367),
    ],
)
def test_heat_sets_the_fall_time_and_the_deadline(mode, pairs, fall_ms):
    game = game_on(mode=mode, pairs=pairs, appears_at_ms=7)
    assert (game.fall_ms, game.deadline_ms) == (fall_ms, 7 + 12 * fall_ms + 4500)


@pytest.mark.parametrize(
    ("pairs", "at_ms", "foul"),
    [
        (100, 9, Foul.MOVE_AFTER_END),
        (0, 9, Foul.TOO_EARLY),
        (0, 11_111, Foul.TOO_LATE),
        (0, 11_110, Foul.UNREACHABLE),
    ],
)
def test_a_foul_is_not_played(pairs, at_ms, foul):
    game = game_on(mode=Mode.DAILY, pairs=pairs, appears_at_ms=10)
    with pytest.raises(IllegalLock) as raised:
        game.play(Placement(0, Rotation.LEFT), at_ms)
    assert raised.value.foul == foul


@given(rulesets, modes, seeds, st.randoms(use_true_random=True))
def test_pieces_are_conserved(ruleset, mode, seed, random):
    game = Game.start(ruleset, mode, seed)
    arrived = 0
    while not game.ending and game.pairs < 60:
        placement = random.choice(game.board.reachable_placements())
        turn = game.play(placement, game.appears_at_ms)
        block = game.source.candy_block(game.candy_drops)
        candy = [column for column, _ in candy_drop_from(block, turn.candy_dropped, ruleset)]
        # Candy falls only without a chain, so one count of the room in each column serves both.
        falling = Counter([placement.column, placement.partner_column, *candy])
        arrived += sum(min(falling[x], ROWS - game.board.height(x)) for x in range(COLUMNS))
        game = turn.game
        assert arrived == game.board.piece_count + game.tally.popped + game.tally.melted


def perft(game: Game, depth: int) -> Counter:
    """Totals over every way to play the next pairs."""
    if depth == 0 or game.ending:
        steps = sum(length * count for length, count in enumerate(game.tally.chains, start=1))
        return Counter(games=1, chains=sum(game.tally.chains), steps=steps, score=game.score)
    totals = Counter()
    for placement in game.board.reachable_placements():
        totals += perft(game.play(placement, game.appears_at_ms).game, depth - 1)
    return totals


def test_perft_from_the_start():
    game = Game.start(CLASSIC_1, Mode.ENDLESS, bytes([12]) * 16)
    assert perft(game, 3) == {"games": 10648, "chains": 2040, "steps": 2040, "score": 81600}


def test_perft_on_a_crowded_board_with_a_wave():
    picture = (
        """
        ....#.
        .A..#.
        .AB.C.
        .CBcCD
        .CDDBD
        ACABAB
        BDABAB
    """
        + "###### " * 5
    )
    assert perft(game_on(picture, pair="BC", pairs=8), 3) == {
        "games": 1135,
        "chains": 1190,
        "steps": 3050,
        "score": 1062380,
    }
