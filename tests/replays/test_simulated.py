from random import Random
from statistics import mean, stdev

import pytest
from hypothesis import given

from speedbonbon.engine import CLASSIC_1, Ending, Mode
from speedbonbon.replays import LogKind, verify
from speedbonbon.replays.simulated import keys_for, simulate, time_in_play_ms
from tests.engine.helpers import SEED, open_skylines, played

DAILY = CLASSIC_1, Mode.DAILY, SEED


@pytest.mark.parametrize("player_seed", range(3))
def test_the_player_finishes_a_daily_with_chains(player_seed):
    result = verify(*DAILY, simulate(*DAILY, pairs=100, player_seed=player_seed).log)
    assert result.ending == Ending.COMPLETED
    assert result.longest_chain >= 2


def test_the_seeds_decide_the_game():
    first, again, other = (simulate(*DAILY, pairs=9, player_seed=n).log for n in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("pace_ms", [0, 500, 60_000])
def test_both_kinds_of_log_hold_the_same_game_at_any_pace(pace_ms):
    placements, inputs = (
        verify(*DAILY, simulate(*DAILY, pairs=20, kind=kind, pace_ms=pace_ms).log)
        for kind in LogKind
    )
    assert placements == inputs
    assert inputs.pairs == 20


def test_times_spread_around_the_pace():
    random = Random(0)
    times = [time_in_play_ms(random, 500) for _ in range(3000)]
    assert mean(times) == pytest.approx(500, rel=0.03)
    assert stdev(times) / mean(times) == pytest.approx(0.4, abs=0.03)


@given(open_skylines)
def test_the_keys_lead_to_the_placement(board):
    for placement in board.reachable_placements():
        pair = played(board, *((0, key) for key in keys_for(board, placement)))
        assert (pair.position.placement, pair.locked_at_ms) == (placement, 0)
