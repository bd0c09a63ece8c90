"""The server's clock against honest players' odd clocks, and against cheats."""

import math
from random import Random

import pytest

from speedbonbon.engine import Key, Mode
from speedbonbon.replays.log import Lock, LogKind, encode
from speedbonbon.replays.simulated import choose_placement, plan_presses
from speedbonbon.v1.replay_pb2 import Verdict
from speedbonbon.v1.run_pb2 import Run
from tests.service.harness import HOUR, MINUTE, SECOND

pytestmark = pytest.mark.contract


def play_on(game, pairs, clock=lambda ms: ms, pace_ms=500):
    random = Random(game.game.pairs)
    while game.game.pairs < pairs and not game.game.ending:
        for at_ms, key in plan_presses(game.game, random, pace_ms):
            game.press(key, clock(at_ms))
    return game


@pytest.fixture
def run(server):
    return server.client().start_run(Mode.ENDLESS)


def submit(server, run, game, after_ms):
    server.clock.advance(round(after_ms))
    return server.client().submit_run(run.run_id, game.log, game.score)


def test_a_three_minute_game_submitted_ten_minutes_late_ranks(server, run):
    game = server.game(run, 100, pace_ms=1600)
    assert submit(server, run, game, game.now_ms + 10 * MINUTE).status == Verdict.VERIFIED
    assert server.standings() == [("p", game.score)]


def test_a_sixty_minute_endless_game_is_verified(make_server, tmp_path):
    # Waves bury the simulated player within minutes, so this ruleset has none.
    calm = tmp_path / "calm.toml"
    calm.write_text('id = "calm-1"\nwave_pairs = 10000\nheat_pairs = 10000')
    server = make_server(ruleset="calm-1", ruleset_files=str(calm))
    run = server.client().start_run(Mode.ENDLESS)
    game, random = server.client().recorder(run, LogKind.PLACEMENT), Random(0)
    while game.now_ms < HOUR:
        at_ms = game.game.appears_at_ms + random.randrange(3000, 11_000)
        game.lock(choose_placement(game.game, random), at_ms)
    verdict = submit(server, run, game, game.now_ms)
    assert verdict.status == Verdict.VERIFIED
    assert verdict.result.play_ms >= HOUR


@pytest.mark.parametrize("client_rate", [0.995, 1.005])
def test_a_client_clock_that_drifts_rejects_nobody(server, run, client_rate):
    game = server.game(run, 100, pace_ms=3000)
    assert submit(server, run, game, game.now_ms / client_rate).status == Verdict.VERIFIED


@pytest.mark.parametrize("step_ms", [-2 * SECOND, -HOUR, HOUR])
def test_a_server_clock_that_steps_rejects_nobody(server, run, step_ms, ledger):
    game = server.game(run, 30)
    server.clock.step(step_ms)
    # Replicas share no monotonic clock, so after a large step they cannot tell the time taken.
    in_doubt = ledger == "postgres" and step_ms == -HOUR
    status = submit(server, run, game, game.now_ms).status
    assert status == (Verdict.HELD if in_doubt else Verdict.VERIFIED)


def test_a_step_back_across_a_restart_holds_instead_of_rejecting(server, run):
    game = server.game(run, 30)
    server.clock.step(-HOUR)
    server.restart()
    assert submit(server, run, game, game.now_ms).status == Verdict.HELD
    assert server.client().get_run(run.run_id).standing == Run.HELD
    assert server.standings() == []


def test_time_that_only_the_wall_clock_saw_rejects_nobody(server, run, ledger):
    game = server.game(run, 30)
    server.clock.step(game.now_ms)
    # A single server has a second clock, which disagrees.
    expected = Verdict.HELD if ledger == "embedded" else Verdict.VERIFIED
    assert submit(server, run, game, 0).status == expected


@pytest.mark.parametrize(("play_ms", "reason"), [(7050, 0), (7051, Verdict.FASTER_THAN_CLOCK)])
def test_the_clock_allows_one_percent_and_two_seconds(server, run, play_ms, reason):
    placement = server.client().recorder(run).game.board.reachable_placements()[0]
    server.clock.advance(5000)
    log = encode(LogKind.PLACEMENT, [Lock(play_ms, placement)])
    assert server.client().submit_run(run.run_id, log).reason == reason
    assert len(server.standings()) == (0 if reason else 1)


def test_a_stall_and_then_six_inputs_on_one_timestamp_is_verified(server, run):
    game = play_on(server.client().recorder(run), 5)
    at_ms = game.game.appears_at_ms + 1500
    for key in (Key.LEFT, Key.LEFT, Key.TURN_RIGHT, Key.RIGHT, Key.DOWN, Key.DROP):
        game.press(key, at_ms)
    assert submit(server, run, play_on(game, 40), game.now_ms).status == Verdict.VERIFIED


def test_a_short_pause_in_the_log_while_the_device_slept_is_verified(server, run):
    game = play_on(server.client().recorder(run), 5)
    game.pause(0)
    game.resume(3 * SECOND)
    verdict = submit(server, run, play_on(game, 10), game.now_ms + 20 * MINUTE)
    assert (verdict.status, verdict.result.paused_ms) == (Verdict.VERIFIED, 3 * SECOND)


@pytest.mark.parametrize("tick_ms", [100, 1000 / 30, 1000 / 60, 1000 / 144])
def test_a_coarse_client_clock_is_neither_rejected_nor_held(server, run, tick_ms):
    game = play_on(
        server.client().recorder(run), 80, lambda ms: math.ceil(ms / tick_ms) * tick_ms + 0.5
    )
    assert submit(server, run, game, game.now_ms).status == Verdict.VERIFIED


def test_hiding_the_tab_during_a_pause_is_one_pause(server, run):
    game = play_on(server.client().recorder(run), 3)
    game.pause(0)
    game.pause(1000)
    game.resume(5000)
    result = submit(server, run, play_on(game, 6), MINUTE).result
    assert (result.pauses, result.paused_ms) == (1, 5000)
