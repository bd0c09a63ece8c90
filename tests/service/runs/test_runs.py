import pytest

from speedbonbon.engine import CLASSIC_1, Mode
from speedbonbon.replays import LogKind, verify
from speedbonbon.replays.log import EMPTY_LOG, MAX_LOG_BYTES
from speedbonbon.v1.replay_pb2 import Verdict
from speedbonbon.v1.run_pb2 import Run
from tests.service.harness import DAY, ENDLESS, HOUR, MINUTE, SECOND, at_once, refused

pytestmark = pytest.mark.contract


@pytest.mark.parametrize("kind", LogKind)
def test_an_honest_run_is_verified_stored_and_ranked(server, kind):
    run = server.play("p", pairs=40, kind=kind)
    replay = server.reader.get_replay(run.run_id)
    expected = verify(CLASSIC_1, Mode.ENDLESS, replay.seed, replay.log)

    assert (run.state, run.standing, run.board) == (Run.JUDGED, Run.RANKED, ENDLESS)
    assert run.verdict.status == Verdict.VERIFIED
    result = run.verdict.result
    assert result.score == expected.score == replay.claimed_score > 0
    assert (tuple(result.chains), tuple(result.board)) == (expected.chains, expected.board)
    assert server.standings() == [("p", expected.score)]


def test_a_forged_score_is_a_rejection_and_does_not_rank(server):
    run = server.client().start_run(Mode.ENDLESS)
    game = server.game(run)
    server.clock.advance(MINUTE)
    verdict = server.client().submit_run(run.run_id, game.log, game.score + 10)
    assert (verdict.status, verdict.reason) == (Verdict.REJECTED, Verdict.SCORE_MISMATCH)
    assert not verdict.HasField("result")
    assert server.client().get_run(run.run_id).standing == Run.REJECTED
    assert server.standings() == []


@pytest.mark.parametrize(("claim", "status"), [(None, Verdict.VERIFIED), (0, Verdict.REJECTED)])
def test_an_absent_claim_is_not_a_claim_of_zero(server, claim, status):
    run = server.client().start_run(Mode.ENDLESS)
    server.clock.advance(HOUR)
    assert server.client().submit_run(run.run_id, server.game(run, 40).log, claim).status == status


def test_practice_never_ranks(server):
    run = server.play(mode=Mode.PRACTICE)
    assert (run.eligible, run.board, run.standing) == (False, "", Run.UNRANKED)
    assert server.standings() == []


def test_endless_seeds_differ(server):
    assert len({server.client().start_run(Mode.ENDLESS).seed for _ in range(5)}) == 5


def test_a_request_id_gives_the_same_run_for_good(server):
    starts = at_once(8, lambda _: server.client().start_run(Mode.ENDLESS, request_id="r"))
    (run_id,) = {run.run_id for run in starts}
    server.client().submit_run(run_id, b"")
    assert server.client().start_run(Mode.ENDLESS, request_id="r").run_id == run_id
    server.restart(down_ms=400 * DAY)
    again = server.client().start_run(Mode.ENDLESS, request_id="r")
    assert (again.run_id, again.state) == (run_id, Run.JUDGED)
    assert server.client("other").start_run(Mode.ENDLESS, request_id="r").run_id != run_id
    with refused("INVALID_ARGUMENT", "REQUEST_ID_REUSED"):
        server.client().start_run(Mode.DAILY, request_id="r")


def test_twenty_equal_submits_at_once_store_one_verdict(server):
    run = server.client().start_run(Mode.ENDLESS)
    game = server.game(run)
    server.clock.advance(MINUTE)
    verdicts = at_once(20, lambda _: server.client().submit_run(run.run_id, game.log))
    assert verdicts == [verdicts[0]] * 20
    assert verdicts[0].status == Verdict.VERIFIED
    assert server.sql("SELECT count(*) FROM facts WHERE log IS NOT NULL") == [(1,)]
    assert server.metric("speedbonbon_verdicts_total") == 1


def test_of_different_logs_at_once_one_wins(server):
    run = server.client().start_run(Mode.ENDLESS)
    logs = [server.game(run, pairs).log for pairs in range(1, 9)]
    server.clock.advance(MINUTE)
    replies = at_once(8, lambda n: server.client().submit_run(run.run_id, logs[n]))
    (winner,) = [n for n, reply in enumerate(replies) if isinstance(reply, Verdict)]
    assert {reply.reason for reply in replies if reply is not replies[winner]} == {
        "RUN_ALREADY_JUDGED"
    }
    assert server.client().get_replay(run.run_id).log == logs[winner]


def test_the_same_log_gets_the_same_verdict_after_a_restart_and_after_expiry(server):
    run = server.play()
    log = server.client().get_replay(run.run_id).log
    server.restart()
    server.clock.advance(3 * DAY)
    server.do_chores()
    assert server.client().submit_run(run.run_id, log, claimed_score=-1) == run.verdict
    with refused("ALREADY_EXISTS", "RUN_ALREADY_JUDGED"):
        server.client().submit_run(run.run_id, EMPTY_LOG)


def test_a_restart_between_start_and_submit_loses_nothing(server):
    run = server.client().start_run(Mode.ENDLESS)
    game = server.game(run)
    server.do_chores()
    server.restart(down_ms=MINUTE)
    assert server.client().submit_run(run.run_id, game.log).status == Verdict.VERIFIED
    assert server.restart().standings() == [("p", game.score)]


def test_a_log_past_the_limit_is_an_error_and_no_mark(server):
    run = server.client().start_run(Mode.ENDLESS)
    with refused("INVALID_ARGUMENT", "LOG_TOO_LARGE") as caught:
        server.client().submit_run(run.run_id, bytes(MAX_LOG_BYTES + 1))
    assert caught.value.details == {"limit": str(MAX_LOG_BYTES)}
    assert server.client().get_run(run.run_id).state == Run.OPEN


def test_nobody_learns_of_anothers_open_run(server):
    run_id = server.client().start_run(Mode.ENDLESS).run_id
    with refused("NOT_FOUND", "RUN_NOT_FOUND"):
        server.client("other").submit_run(run_id, b"")
    for caller in (server.client("other"), server.reader, server.moderator):
        for call in (caller.get_run, caller.get_replay):
            with refused("NOT_FOUND", "RUN_NOT_FOUND"):
                call(run_id)
    assert list(server.moderator.list_runs("p")) == []
    assert server.client().get_run(run_id).state == Run.OPEN


@pytest.mark.parametrize("run_id", ["x", "' OR 1=1 --", "0" * 32, "é" * 20_000])
def test_an_id_that_is_no_run_id_is_not_found(server, run_id):
    with refused("NOT_FOUND", "RUN_NOT_FOUND"):
        server.client().get_run(run_id)


def test_runs_are_listed_newest_first_in_every_state(server):
    expired = server.client().start_run(Mode.ENDLESS).run_id
    server.clock.advance(DAY)
    judged = [server.play(pairs=2).run_id for _ in range(4)]
    still_open = server.client().start_run(Mode.ENDLESS).run_id
    server.play("other")

    own = [(run.run_id, run.state) for run in server.client().list_runs(page_size=2)]
    assert own == [
        (still_open, Run.OPEN),
        *((run_id, Run.JUDGED) for run_id in reversed(judged)),
        (expired, Run.EXPIRED),
    ]
    assert [run.run_id for run in server.reader.list_runs("p", page_size=3)] == judged[::-1]
    with refused("PERMISSION_DENIED", "ROLE_MISSING"):
        list(server.client("other").list_runs("p"))


def test_a_run_expires_after_a_day_and_stays_expired(server):
    run = server.client().start_run(Mode.ENDLESS)
    server.clock.advance(DAY - 1)
    assert server.client().get_run(run.run_id).state == Run.OPEN
    server.clock.advance(1)
    with refused("FAILED_PRECONDITION", "RUN_EXPIRED"):
        server.client().submit_run(run.run_id, b"")
    server.do_chores()
    server.clock.step(-HOUR)
    server.restart()
    expired = server.client().get_run(run.run_id)
    assert (expired.state, expired.HasField("verdict")) == (Run.EXPIRED, False)
    assert server.metric("speedbonbon_open_runs") == 0


def test_our_downtime_extends_a_run(server):
    server.restart(down_ms=5 * HOUR)
    run = server.client().start_run(Mode.ENDLESS)
    server.clock.advance(23 * HOUR)
    server.restart(down_ms=3 * DAY)
    server.clock.advance(HOUR - SECOND)
    server.do_chores()
    later = server.client().get_run(run.run_id).expire_time
    assert later.ToMilliseconds() - run.expire_time.ToMilliseconds() == 3 * DAY
    assert server.client().submit_run(run.run_id, b"").status == Verdict.VERIFIED


def test_a_clock_that_jumps_ahead_expires_nobody(server):
    run = server.client().start_run(Mode.ENDLESS)
    server.clock.step(2 * DAY)
    server.do_chores()
    assert server.client().submit_run(run.run_id, b"").status == Verdict.VERIFIED


def test_a_rejected_log_is_dropped_in_time_and_its_verdict_stays(server):
    honest = server.play()
    run = server.client().start_run(Mode.ENDLESS)
    verdict = server.client().submit_run(run.run_id, b"junk")
    server.clock.advance(29 * DAY)
    server.do_chores()
    assert server.client().get_replay(run.run_id).log == b"junk"
    server.clock.advance(DAY)
    server.do_chores()
    with refused("NOT_FOUND", "LOG_DROPPED"):
        server.client().get_replay(run.run_id)
    assert server.client().submit_run(run.run_id, b"junk") == verdict
    assert server.client().get_replay(honest.run_id).log
