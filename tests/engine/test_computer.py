from dataclasses import dataclass, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speedbonbon.engine import CLASSIC_1, Board, Game, Mode, Ruleset, resolve
from speedbonbon.engine.board import ENTRY_COLUMN, PLACEMENTS
from speedbonbon.engine.computer import SEARCHES_ON_KERNEL, Level, View, choose, lookahead
from speedbonbon.engine.computer.levels import STYLES
from speedbonbon.engine.computer.view import Upcoming
from speedbonbon.engine.history import python_positions_after, views_after
from speedbonbon.engine.pieces import Colour, Pair
from speedbonbon.engine.planes import to_planes
from tests.engine.helpers import SEED, board_of_heights, boards, game_on, rulesets

needs_kernel = pytest.mark.skipif(not SEARCHES_ON_KERNEL, reason="the kernel is not built")

# An A in column 0 sets each of these off.
CHAIN_BY_STEPS = {
    1: "A..... A..... A.....",
    3: ".BC... .ABC.. .ABC.. .ABC..",
    4: ".BCD.. .ABCD. .ABCD. .ABCD.",
}


def turns_of(level, seed=SEED, player_seed=0, ruleset=CLASSIC_1):
    game = Game.start(ruleset, Mode.DAILY, seed)
    while not game.ending:
        turn = game.play(choose(game, level, player_seed), game.appears_at_ms)
        yield turn
        game = turn.game


def steps_fired(level, game):
    return len(game.play(choose(game, level), 0).chain.steps)


@pytest.mark.parametrize(
    ("level", "steps", "fires"),
    [
        (Level.EASY, 1, True),
        (Level.NORMAL, 1, False),
        (Level.NORMAL, 3, True),
        (Level.STRONG, 3, False),
        (Level.STRONG, 4, True),
    ],
)
def test_each_level_waits_for_its_length_of_chain(level, steps, fires):
    game = game_on(CHAIN_BY_STEPS[steps], pair="AE", ruleset=Ruleset(id="five", colours=5))
    assert steps_fired(level, game) == (steps if fires else 0)


@pytest.mark.parametrize("level", [Level.NORMAL, Level.STRONG])
def test_the_last_pair_takes_what_there_is(level):
    game = game_on(CHAIN_BY_STEPS[1], pair="AB", mode=Mode.DAILY, pairs=99)
    assert steps_fired(level, game) == 1


@pytest.mark.parametrize("level", [Level.NORMAL, Level.STRONG])
def test_a_small_pop_puts_off_candy_that_would_end_the_run(level):
    board = board_of_heights(0, 0, 9, 0, 0, 0).with_pieces([(0, Colour.A)] * 3)
    game = replace(game_on(pair="AB"), board=board)
    assert steps_fired(level, game) == 0
    assert steps_fired(level, replace(game, pending_candy=24)) == 1


def test_strong_keeps_the_middle_free():
    game = replace(game_on(), board=board_of_heights(9, 9, 8, 8, 9, 9))
    placement = choose(game, Level.STRONG)
    assert {placement.column, placement.partner_column}.isdisjoint({2, 3})


def test_only_easy_errs():
    game = game_on(CHAIN_BY_STEPS[3], pair="AD")
    easy, normal = (
        sum(not game.play(choose(game, level, seed), 0).chain.steps for seed in range(200))
        for level in (Level.EASY, Level.NORMAL)
    )
    assert 10 < easy < 50
    assert normal == 0


@needs_kernel
@pytest.mark.parametrize(
    ("level", "score"), [(Level.EASY, 8150), (Level.NORMAL, 21_040), (Level.STRONG, 33_920)]
)
def test_a_seed_gives_the_same_run_everywhere(level, score):
    *_, last = turns_of(level)
    assert last.game.score == score


@needs_kernel
def test_each_level_clearly_outscores_the_one_below():
    easy, normal, strong = (
        sum([*turns_of(level, bytes([number] * 16))][-1].game.score for number in range(6))
        for level in Level
    )
    assert normal > 2 * easy
    assert strong > 1.25 * normal


@dataclass(frozen=True)
class Dealt:
    pairs: int

    def pair_block(self, index):
        return ([b"\0\1"] * self.pairs)[index]

    def candy_block(self, index):
        raise LookupError("no candy has been dealt")


@pytest.mark.parametrize("preview_pairs", [0, 1])
def test_a_player_asks_only_for_the_pairs_that_it_is_shown(preview_pairs):
    ruleset = Ruleset(id="short-sighted", preview_pairs=preview_pairs)
    game = Game(ruleset, Mode.DAILY, Dealt(1 + preview_pairs), pending_candy=5)
    assert game.board.can_reach(choose(game, Level.STRONG))


def test_there_is_no_choice_after_the_end():
    with pytest.raises(ValueError, match="ended"):
        choose(game_on(mode=Mode.DAILY, pairs=100), Level.EASY)


def assert_kernel_rates_alike(view, level, ruleset):
    from speedbonbon.engine.kernel import computer

    expected = lookahead.rate([view], STYLES[level], ruleset)
    for path in computer.PATHS:
        assert computer.rate([view], STYLES[level], ruleset, path) == expected, path


_pairs = st.builds(Pair, st.sampled_from(Colour), st.sampled_from(Colour))
_candy_rows = st.just(0) | st.integers(0, 4)


@needs_kernel
@settings(max_examples=settings().max_examples // 2)
@given(boards, rulesets, _pairs, _pairs, _candy_rows, _candy_rows, st.booleans())
def test_the_kernel_rates_any_position_alike(board, ruleset, first, second, rows, more, ends):
    board = resolve(board, ruleset).board.without({(ENTRY_COLUMN, 11)})
    view = View(to_planes(board), (Upcoming(first, rows), Upcoming(second, rows + more, ends)))
    for level in Level:
        assert_kernel_rates_alike(view, level, ruleset)


@needs_kernel
def test_the_kernel_rates_a_played_run_alike():
    games = [turn.game for turn in turns_of(Level.STRONG)]
    for pairs in 9, 41, 98, 99:
        assert_kernel_rates_alike(View.of(games[pairs - 1]), Level.STRONG, CLASSIC_1)
    all_clear = View.of(game_on("AA....", pair="AA"))
    assert_kernel_rates_alike(all_clear, Level.NORMAL, CLASSIC_1)


@needs_kernel
@pytest.mark.parametrize(
    "view",
    [
        View(b"", (Upcoming(Pair(0, 0)),)),
        View(to_planes(Board()), ()),
        View(to_planes(Board()), (Upcoming(Pair(0, 5)),)),
    ],
)
def test_the_kernel_refuses_a_broken_view(view):
    from speedbonbon.engine.kernel import computer

    with pytest.raises(ValueError, match="needs"):
        computer.rate([view], STYLES[Level.STRONG], CLASSIC_1)


def test_a_history_shows_what_the_player_saw():
    turns = list(turns_of(Level.EASY))
    placements = bytes(PLACEMENTS.index(turn.placement) for turn in turns)
    run = CLASSIC_1, Mode.DAILY, SEED, placements, range(1, len(turns))
    games = [turn.game for turn in turns[:-1]]
    assert any(game.pending_candy for game in games)
    assert views_after(*run) == [View.of(game) for game in games]
    assert python_positions_after(*run) == [
        (to_planes(game.board), game.pending_candy) for game in games
    ]


def test_a_history_refuses_a_foul():
    off_the_board = bytes([3])
    with pytest.raises(ValueError, match=r"cannot lock|not reachable"):
        views_after(CLASSIC_1, Mode.DAILY, SEED, off_the_board, [1])
