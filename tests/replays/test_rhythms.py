from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speedbonbon.engine import CLASSIC_1, Mode
from speedbonbon.engine.computer import Level
from speedbonbon.replays import verify
from speedbonbon.replays.rhythms import Fixed, HumanLike, Jittered
from speedbonbon.replays.simulated import presses_for, simulate
from speedbonbon.replays.trace import read_trace
from tests.engine.helpers import SEED, game_on, open_skylines, rulesets

DAILY = CLASSIC_1, Mode.DAILY, SEED


def times_in_play(rhythm) -> set[int]:
    trace = bytearray()
    verify(*DAILY, simulate(*DAILY, pairs=60, level=Level.EASY, rhythm=rhythm).log, trace=trace)
    records = read_trace(trace)
    return set((records["lock_ms"] - records["appears_ms"]).tolist())


def test_a_fixed_rhythm_takes_the_same_time_for_every_pair():
    assert times_in_play(Fixed(333)) == {333}


def test_jitter_fills_its_range_and_stays_within_it():
    times = times_in_play(Jittered(400, percent=10))
    assert 360 <= min(times) < 370
    assert 430 < max(times) <= 440


def test_jitter_cannot_turn_time_back():
    with pytest.raises(ValueError, match="0 to 100"):
        Jittered(400, percent=101)


@settings(max_examples=settings().max_examples // 2)
@given(open_skylines, rulesets, st.sampled_from([Fixed, HumanLike]), st.integers(0, 3000))
def test_the_keys_reach_every_placement_at_high_heat(board, ruleset, rhythm, pace_ms):
    game = replace(game_on(ruleset=ruleset, pairs=ruleset.endless_pair_limit - 1), board=board)
    for placement in board.reachable_placements():
        falling = game.falling_pair()
        for at_ms, key in presses_for(game, placement, Random(0), rhythm(pace_ms)):
            falling.press(key, at_ms)
        assert (falling.position.placement, falling.locked_at_ms) == (placement, at_ms)
