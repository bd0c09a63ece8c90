from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.replays import LogKind
from speedbonbon.replays.fairplay.played_run import PlayedRun
from speedbonbon.replays.fairplay.policy import Policy
from speedbonbon.replays.fairplay.signal import Stage
from speedbonbon.replays.fairplay.signals import measure
from speedbonbon.replays.fairplay.signals.inhuman_speed import fastest_stretch
from speedbonbon.replays.fairplay.signals.machine_rhythm import steadiest_stretch
from speedbonbon.replays.trace import TRACE_DTYPE
from tests.catalogue import hands
from tests.replays.fairplay.games import person, played, trace_of

with_both_logs = pytest.mark.parametrize("kind", LogKind, ids=lambda kind: kind.name)


def measure_pace(trace):
    return measure(PlayedRun(None, None, b"", b"", trace), Stage.LOG)


def flags_of(hand, **options):
    return Policy().flags(measure_pace(trace_of(played(hand, **options))))


def timed(in_play_ms, delays_ms=150, **fields):
    turns = np.zeros(len(in_play_ms), TRACE_DTYPE)
    turns["lock_ms"] = np.cumsum(np.add(in_play_ms, delays_ms))
    turns["appears_ms"] = turns["lock_ms"] - in_play_ms
    for name, values in fields.items():
        turns[name] = values
    return turns.tobytes()


def speed_of(in_play_ms):
    return [found for found in measure_pace(timed(in_play_ms)) if found.signal == "inhuman_speed"]


def jitter():
    random = Random(0)
    return lambda: random.uniform(0.9, 1.1)


@pytest.mark.parametrize(
    ("in_play_ms", "rejected"),
    [
        ([29] * 50, True),
        ([30] * 50, False),
        ([900] * 20 + [0, 59] * 25 + [900] * 20, True),
        ([0] * 49 + [1500] + [0] * 49, False),
    ],
)
def test_speed_is_inhuman_when_fifty_pairs_average_under_30_ms(in_play_ms, rejected):
    assert bool(Policy().flags(speed_of(in_play_ms))) == rejected


def test_speed_names_its_pairs_and_abstains_below_fifty():
    assert speed_of([900] * 3 + [10] * 50)[0].evidence.startswith("Pairs 4 to 53 ")
    assert speed_of([0] * 49) == []


@pytest.mark.parametrize("pairs", [0, 1, 30])
def test_a_short_run_shows_nothing(pairs):
    assert measure_pace(trace_of(played(hands.fixed_time_in_play(400), pairs=pairs))) == []


BOTS = {
    "time in play": (lambda: hands.fixed_time_in_play(400, jitter()), "in play changed"),
    "slow": (lambda: hands.fixed_time_in_play(1200, jitter()), "changed"),
    "lock to lock": (lambda: hands.fixed_interval(900, jitter()), "lock to lock"),
    "lock to lock, outrun by chains": (lambda: hands.fixed_interval(350), "changed"),
    "key gaps": (lambda: hands.fixed_key_gaps(90, 100, jitter()), "same number of keys"),
    "stumbling": (
        lambda: hands.stumbling(hands.fixed_time_in_play(700), Random(0), share=0.05),
        "changed",
    ),
    "second half": (
        lambda: hands.switching(person(), 50, hands.fixed_time_in_play(400, jitter())),
        "In pairs 5",
    ),
}


@with_both_logs
@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_is_held_whichever_beat_it_keeps(bot, kind):
    make_hand, words = BOTS[bot]
    [flag] = flags_of(make_hand(), kind=kind)
    assert (flag.signal, flag.action) == ("machine_rhythm", "hold")
    assert words in flag.evidence


PEOPLE = {
    "very fast on a clock of 100 ms": lambda: hands.on_clock(person(170), 100),
    "key repeat of 0 ms": lambda: hands.repeating(person(), 0),
    "soft drop": lambda: hands.soft_dropping(person(400), 33),
    "instant soft drop": lambda: hands.soft_dropping(person(400), 0),
    "never drops": lambda: hands.never_dropping(person(200)),
    "holds the drop key": lambda: hands.switching(person(), 32, hands.mashing(1)),
}


@with_both_logs
@pytest.mark.parametrize("who", PEOPLE)
def test_a_person_is_not_flagged(who, kind):
    assert flags_of(PEOPLE[who](), kind=kind) == []


@with_both_logs
def test_pairs_that_the_timer_locks_show_no_rhythm_even_at_the_highest_heat(kind):
    hottest = Ruleset(id="hottest", fall_times_ms=(60,))
    scribe = played(hands.never_dropping(hands.fixed_key_gaps(10)), kind=kind, ruleset=hottest)
    assert [found.signal for found in measure_pace(trace_of(scribe))] == ["inhuman_speed"]


@given(
    seed=st.integers(0, 2**32), pairs=st.integers(0, 200), most_keys=st.sampled_from([0, 4, 255])
)
def test_the_kernel_measures_as_numpy_does(seed, pairs, most_keys):
    kernel = pytest.importorskip("speedbonbon.replays.kernel.pace")
    random = np.random.default_rng(seed)
    trace = timed(
        random.integers(random.choice([0, 400]), 600, pairs),
        random.choice([150, 150, 600, 3000], pairs),
        keys=random.integers(0, most_keys + 1, pairs),
        placement=random.integers(0, 24, pairs),
        timed_by=random.choice([0, 0, 1, 1, 2], pairs),
    )
    assert kernel.fastest_stretch(trace, 50) == fastest_stretch(trace, 50)
    found, expected = kernel.steadiest_stretch(trace), steadiest_stretch(trace)
    assert (found is None) == (expected is None)
    # Two stretches can be equally steady, and then rounding picks one.
    if found and found[1:4] != expected[1:4]:
        found, expected = found[0], expected[0]
    assert found == pytest.approx(expected)
