import pytest

from speedbonbon.engine import Mode
from speedbonbon.v1.leaderboard_pb2 import Change
from speedbonbon.v1.review_pb2 import Decision
from speedbonbon.v1.run_pb2 import Run
from tests.service.harness import DAY, at_once, refused

pytestmark = pytest.mark.contract

GONE = "someone-who-leaves"


def files_that_name(server, text):
    files = (path for path in server.data.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes()]


def test_nothing_names_an_erased_player(server):
    stays = server.play("stays", Mode.DAILY, pairs=50, player_seed=1)
    runs = [server.play(GONE, mode, pairs=50).run_id for mode in Mode]
    still_open = server.client(GONE).start_run(Mode.ENDLESS, witnessed=True)
    server.moderator.decide_run(runs[0], Decision.WITHDRAW, f"a note on {GONE}")
    server.do_chores()
    assert files_that_name(server, GONE)

    assert server.moderator.erase_player(GONE) == 3
    server.do_chores()
    assert files_that_name(server, GONE) == []
    for rebuild in (False, True):
        verified, erased = server.reader.list_changes().changes
        assert (verified.run_id, erased.kind) == (stays.run_id, Change.ERASED)
        assert (sorted(erased.erased_run_ids), erased.player_id) == (sorted(runs), "")
        assert [player for player, _ in server.standings(stays.board)] == ["stays"]
        assert server.reader.get_player_stats(GONE).runs == 0
        assert [d.action for d in server.moderator.list_decisions()] == [Decision.ERASE]
        for run_id in (*runs, still_open.run_id):
            with refused("NOT_FOUND", "RUN_NOT_FOUND"):
                server.client(GONE).submit_run(run_id, b"")
        server.restart(rebuild=rebuild)


@pytest.mark.parametrize("restart", [False, True])
def test_erasure_lifts_no_ban_and_returns_no_attempt(server, restart):
    server.client(GONE).start_run(Mode.DAILY)
    server.moderator.ban_player(GONE)
    for _ in range(2):
        server.moderator.erase_player(GONE)
        if restart:
            server.restart()
    assert not server.play(GONE, Mode.DAILY).eligible
    run = server.play(GONE)
    assert run.standing == Run.WITHDRAWN
    server.moderator.unban_player(GONE)
    assert server.reader.get_run(run.run_id).standing == Run.RANKED
    server.moderator.erase_player(GONE)
    server.restart(down_ms=DAY)
    assert server.play(GONE, Mode.DAILY).standing == Run.RANKED


def test_erasure_amid_the_players_submits_leaves_no_half_run(server):
    runs = [server.client(GONE).start_run(Mode.ENDLESS).run_id for _ in range(15)]
    moderator, player = server.moderator, server.client(GONE)
    replies = at_once(
        16, lambda n: moderator.erase_player(GONE) if n == 15 else player.submit_run(runs[n], b"")
    )
    refusals = [reply.reason for reply in replies if isinstance(reply, Exception)]
    assert refusals == ["RUN_NOT_FOUND"] * (15 - replies[15])
    assert server.restart().standings() == []
    assert server.sql("SELECT count(*) FROM facts WHERE run_id IS NOT NULL") == [(0,)]


def test_long_expired_runs_are_dropped(server):
    server.client().start_run(Mode.ENDLESS)
    for days in (1, 29, 1):
        assert len(list(server.client().list_runs())) == 1
        server.clock.advance(days * DAY)
        server.play("other")
        server.do_chores()
    assert list(server.client().list_runs()) == []
    assert len(server.restart(rebuild=True).reader.list_changes().changes) == 3
