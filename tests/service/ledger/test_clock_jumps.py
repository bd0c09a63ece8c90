"""A server's clock that is wrong for a while costs no player anything."""

import pytest

from speedbonbon.engine import Mode
from speedbonbon.v1.replay_pb2 import Verdict
from speedbonbon.v1.run_pb2 import Run
from tests.service.harness import DAY, HOUR, MINUTE, refused
from tests.service.runs.test_witnessed import Script

pytestmark = pytest.mark.contract

YEAR = 365 * DAY
NEXT_YEAR = "daily.classic-1.2028-01-15.score"


@pytest.mark.parametrize("noticed_by", ["a call", "expiry", "a restart"])
def test_a_step_forward_expires_nothing_whoever_notices_it(server, noticed_by):
    run = server.client().start_run(Mode.ENDLESS)
    game = server.game(run)
    server.clock.advance(game.now_ms)
    server.do_chores()
    server.clock.step(2 * DAY)
    if noticed_by == "expiry":
        server.do_chores(backward=True)
    elif noticed_by == "a restart":
        server.restart().do_chores(backward=True)
    assert server.client().submit_run(run.run_id, game.log).status == Verdict.VERIFIED


def be_ahead(server, ms, *, restart):
    """For a minute, in which one daily is played and another begun."""
    server.clock.step(ms)
    if restart:
        server.restart()
    played = server.play("early", Mode.DAILY)
    begun = server.client("late").start_run(Mode.DAILY)
    server.clock.advance(MINUTE)
    server.do_chores(backward=True)
    server.clock.step(-ms)
    if restart:
        server.restart()
    return played, begun


@pytest.mark.parametrize("restart", [False, True])
def test_after_a_year_ahead_each_day_has_its_own_daily(server, restart):
    before = server.play("a", Mode.DAILY)
    still_open = server.client("b").start_run(Mode.DAILY)
    assert be_ahead(server, YEAR, restart=restart)[0].day == "2028-01-15"

    again, first = (server.client(player).start_run(Mode.DAILY) for player in ("a", "early"))
    assert (again.day, again.seed, again.eligible) == (before.day, before.seed, False)
    assert (first.day, first.eligible) == (before.day, True)
    assert server.client("b").submit_run(still_open.run_id, b"").status == Verdict.VERIFIED

    server.clock.advance_to("2027-01-16 06:05")
    server.do_chores()
    assert server.client("c").get_replay(before.run_id).seed == before.seed
    assert server.reader.get_leaderboard(before.board).board.final
    tomorrow = server.restart().client("a").start_run(Mode.DAILY)
    assert (tomorrow.day, tomorrow.eligible) == ("2027-01-16", True)
    assert tomorrow.seed != before.seed


def test_nobody_knows_the_pairs_of_a_day_that_was_opened_early(server):
    played, begun = be_ahead(server, YEAR, restart=False)
    server.do_chores()
    server.client("late").submit_run(begun.run_id, server.game(begun).log)
    assert server.client("late").get_run(begun.run_id).standing == Run.UNRANKED
    server.clock.advance(YEAR)
    for player in ("early", "late"):
        run = server.restart().play(player, Mode.DAILY)
        assert (run.board, run.standing) == (NEXT_YEAR, Run.RANKED)
        assert run.seed != played.seed
    entries = server.reader.get_leaderboard(NEXT_YEAR).entries
    assert not {entry.run_id for entry in entries} & {played.run_id, begun.run_id}


def test_a_run_that_began_while_the_clock_was_ahead_expires_in_time(server):
    _, begun = be_ahead(server, YEAR, restart=False)
    server.do_chores()
    server.clock.advance(2 * DAY)
    server.do_chores()
    assert server.client("late").get_run(begun.run_id).state == Run.EXPIRED


def test_a_store_that_was_begun_on_a_wrong_date_recovers_too(server):
    assert server.play(mode=Mode.DAILY).day == "2027-01-15"
    server.clock.step(-20 * DAY)
    assert server.play(mode=Mode.DAILY).day == "2026-12-26"


def test_a_clock_that_is_ahead_deletes_nothing(server):
    run = server.client().start_run(Mode.ENDLESS)
    server.client().submit_run(run.run_id, b"junk")
    be_ahead(server, YEAR, restart=False)
    server.do_chores()
    assert server.client().get_replay(run.run_id).log == b"junk"
    assert server.archived("SELECT log FROM runs WHERE status = 'rejected'") == [(b"junk",)]


@pytest.mark.parametrize("back_ms", [DAY, 6 * DAY + HOUR, 20 * YEAR])
def test_a_clock_that_is_wrongly_behind_opens_no_day_again(server, back_ms):
    """The second lands in a real outage."""
    server.play(mode=Mode.DAILY)
    server.restart(down_ms=2 * DAY)
    for _ in range(5):
        server.clock.advance(DAY)
        last = server.play(mode=Mode.DAILY)
    server.clock.step(-back_ms)
    server.do_chores()
    run = server.client().start_run(Mode.DAILY)
    assert (run.day, run.eligible) == (last.day, False)


def test_a_clock_that_is_reset_again_and_again_calls_nothing_off(server):
    server.play(mode=Mode.DAILY)
    server.clock.advance(2 * DAY)
    last = server.play(mode=Mode.DAILY)
    for step_ms in (-10 * DAY, 10 * DAY, -10 * DAY):
        server.clock.step(step_ms)
        server.do_chores()
    assert server.client().get_run(last.run_id).standing == Run.RANKED
    assert not server.client().start_run(Mode.DAILY).eligible


def test_a_board_is_not_final_before_it_has_the_abandoned_witnessed_runs(server):
    script = Script(server, mode=Mode.DAILY)
    script.append(0, 5)
    today = "daily.classic-1.2027-01-15.score"
    server.clock.advance_to("2027-01-16 06:00")
    with refused("FAILED_PRECONDITION", "RUN_EXPIRED"):
        server.client().submit_run(script.run_id, b"")
    assert not server.reader.get_leaderboard(today).board.final
    server.do_chores()
    board = server.reader.get_leaderboard(today)
    assert (board.board.final, board.total_size) == (True, 1)
