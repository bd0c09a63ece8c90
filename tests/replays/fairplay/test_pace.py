from random import Random

import numpy as np
import pytest

from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.replays import LogKind
from speedbonbon.replays.fairplay.pace import inhuman_speed, measure_pace
from speedbonbon.replays.fairplay.policy import Policy
from tests.catalogue import hands
from tests.replays.fairplay.games import person, played, trace_of

with_both_logs = pytest.mark.parametrize("kind", LogKind, ids=lambda kind: kind.name)


def flags_of(hand, **options):
    return Policy().flags(measure_pace(trace_of(played(hand, **options))))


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
    assert bool(Policy().flags([inhuman_speed(np.array(in_play_ms, float))])) == rejected


def test_speed_names_its_pairs_and_abstains_below_fifty():
    assert inhuman_speed(np.array([900.0] * 3 + [10] * 50)).evidence.startswith("Pairs 4 to 53 ")
    assert inhuman_speed(np.zeros(49)) is None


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
