import pytest

from speedbonbon.engine import Mode
from speedbonbon.v1.run_pb2 import Run
from tests.postgres import sql
from tests.service.harness import DAY, HOUR, at_once, berlin, refused

pytestmark = pytest.mark.contract

TODAY = "daily.classic-1.2027-01-15.score"


def allow_a_change_of(server, key):
    if url := server.settings.get("ledger"):
        sql(url, "DELETE FROM speedbonbon.meta WHERE key = %s", key)


def attempt(server, player="p"):
    run = server.client(player).start_run(Mode.DAILY)
    server.client(player).submit_run(run.run_id, b"")
    return run


def test_everyone_gets_the_same_seed_and_another_server_does_not(server, make_server):
    assert attempt(server, "a").seed == attempt(server.restart(), "b").seed
    assert attempt(make_server()).seed != attempt(server).seed


def test_ten_starts_at_once_make_one_eligible_run(server):
    replies = at_once(10, lambda _: server.client().start_run(Mode.DAILY))
    (run,) = [reply for reply in replies if isinstance(reply, Run)]
    assert run.eligible
    errors = [reply for reply in replies if reply is not run]
    assert {(e.code.name, e.reason, e.details["run_id"]) for e in errors} == {
        ("FAILED_PRECONDITION", "DAILY_OPEN", run.run_id)
    }


@pytest.mark.parametrize("restart", [False, True])
def test_a_daily_given_up_is_stored_and_uses_the_attempt(server, restart):
    assert attempt(server).eligible
    if restart:
        server.restart()
    second = server.play(mode=Mode.DAILY, pairs=40)
    assert (second.eligible, second.standing) == (False, Run.UNRANKED)
    assert server.standings(TODAY) == [("p", 0)]


def test_a_rejected_daily_uses_the_attempt(server):
    server.client().submit_run(server.client().start_run(Mode.DAILY).run_id, b"junk")
    assert not attempt(server).eligible


@pytest.mark.parametrize(("day", "hours"), [("2027-03-28", 23), ("2027-10-31", 25)])
def test_a_day_on_which_the_clocks_change_has_one_seed_and_one_attempt(server, day, hours):
    server.clock.advance_to(f"{day} 00:00")
    turns_ms = server.client().list_boards().next_day_time.ToMilliseconds()
    assert turns_ms - server.clock.now().wall_ms == hours * HOUR
    first = attempt(server)
    server.clock.advance(hours * HOUR - 1)
    last = attempt(server)
    server.clock.advance(1)
    following = attempt(server)
    assert (first.day, last.day, first.seed) == (day, day, last.seed)
    assert [first.eligible, last.eligible, following.eligible] == [True, False, True]
    assert following.seed != first.seed


def test_a_run_belongs_to_the_berlin_day_of_its_start(server):
    server.clock.advance_to("2027-01-15 23:58")
    old = server.client().start_run(Mode.DAILY)
    game = server.game(old, 40)
    server.clock.advance_to("2027-01-16 00:04")
    server.client().submit_run(old.run_id, game.log)
    server.clock.advance_to("2027-01-16 00:30")
    new = server.client().start_run(Mode.DAILY)
    assert (new.day, new.eligible) == ("2027-01-16", True)
    assert old.expire_time.ToMilliseconds() == berlin("2027-01-16 06:00")
    assert server.standings(TODAY) == [("p", game.score)]
    assert server.standings(new.board) == []


def test_yesterdays_open_daily_does_not_block_today(server):
    server.client().start_run(Mode.DAILY)
    server.clock.advance_to("2027-01-16 00:30")
    assert server.restart().client().start_run(Mode.DAILY).eligible


def test_days_never_go_backward(server):
    attempt(server)
    server.clock.advance_to("2027-01-16 00:10")
    attempt(server)
    server.clock.step(-HOUR)
    for _ in range(2):
        run = attempt(server)
        assert (run.day, run.eligible) == ("2027-01-16", False)
        server.restart()


def test_seed_and_log_stay_hidden_until_the_day_is_final(server):
    run = server.play(mode=Mode.DAILY)
    server.clock.advance_to("2027-01-16 05:59")
    for caller in (server.client("other"), server.reader):
        with refused("PERMISSION_DENIED", "DAY_NOT_FINAL"):
            caller.get_replay(run.run_id)
    assert server.reader.get_run(run.run_id).seed == b""
    assert next(server.reader.list_runs("p")).seed == b""
    assert server.moderator.get_replay(run.run_id) == server.client().get_replay(run.run_id)
    assert not server.reader.get_leaderboard(TODAY).board.final

    server.clock.advance_to("2027-01-16 06:00")
    assert server.client("other").get_replay(run.run_id).seed == run.seed
    assert server.reader.get_leaderboard(TODAY).board.final


def test_downtime_keeps_a_day_hidden_as_long_as_its_runs_are_open(server):
    judged = server.play("a", Mode.DAILY)
    late = server.client("b").start_run(Mode.DAILY)
    server.restart(down_ms=DAY)
    assert server.client("b").get_run(late.run_id).state == Run.OPEN
    with refused("PERMISSION_DENIED", "DAY_NOT_FINAL"):
        server.client("b").get_replay(judged.run_id)


def test_a_new_secret_does_not_change_a_day_that_has_begun(server):
    before = attempt(server, "a")
    (server.data / "daily.secret").write_text("another " * 8)
    allow_a_change_of(server, "daily_secret")
    assert attempt(server.restart(), "b").seed == before.seed


def test_a_new_time_zone_does_not_open_a_day_whose_runs_are_open(make_server):
    server = make_server(time_zone="Pacific/Pago_Pago")
    judged, late = attempt(server, "a"), server.client("b").start_run(Mode.DAILY)
    allow_a_change_of(server, "time_zone")
    server.restart(time_zone="Asia/Tokyo").clock.advance(20 * HOUR)
    assert server.client("b").get_run(late.run_id).state == Run.OPEN
    with refused("PERMISSION_DENIED", "DAY_NOT_FINAL"):
        server.client("b").get_replay(judged.run_id)
