"""Every verdict says whether its run ranks, and a client hears of missing evidence in time."""

from speedbonbon.engine import Mode
from speedbonbon.engine.computer import Level
from speedbonbon.replays import LogKind
from speedbonbon.v1.replay_pb2 import Verdict
from speedbonbon.v1.run_pb2 import Run
from tests.service.harness import refused
from tests.service.runs.test_witnessed import Script


def test_every_verdict_says_whether_its_run_ranks_and_why_not(make_server):
    server = make_server(endless_evidence="input_log")
    server.moderator.ban_player("banned")
    junk = server.client().start_run(Mode.ENDLESS)
    verdicts = {
        Verdict.RANKS: server.play(mode=Mode.DAILY).verdict,
        Verdict.ATTEMPT_USED: server.play(mode=Mode.DAILY).verdict,
        Verdict.PRACTICE: server.play(mode=Mode.PRACTICE).verdict,
        Verdict.LACKS_EVIDENCE: server.play(kind=LogKind.PLACEMENT).verdict,
        Verdict.PLAYER_BANNED: server.play("banned").verdict,
        Verdict.AWAITS_MODERATOR: server.play(pairs=100, level=Level.STRONG).verdict,
        Verdict.WAS_REJECTED: server.client().submit_run(junk.run_id, b"junk"),
    }
    assert [verdict.ranking for verdict in verdicts.values()] == list(verdicts)
    assert "asks for input logs" in verdicts[Verdict.LACKS_EVIDENCE].ranking_message
    server.moderator.unban_player("banned")
    banned = verdicts[Verdict.PLAYER_BANNED]
    assert server.restart().reader.get_run(banned.run_id).verdict == banned


def test_a_client_that_names_its_log_hears_it_at_the_start(make_server):
    client = make_server(endless_evidence="input_log", daily_evidence="input_log").client()
    assert not client.start_run(Mode.ENDLESS, kind=LogKind.PLACEMENT).eligible
    with refused("FAILED_PRECONDITION", "INPUT_LOG_REQUIRED"):
        client.start_run(Mode.DAILY, kind=LogKind.PLACEMENT)
    assert client.start_run(Mode.DAILY).eligible


def test_any_other_hears_it_at_the_first_append_and_keeps_its_attempt(make_server):
    server = make_server(endless_evidence="input_log", daily_evidence="witnessed_input_log")
    assert Script(server, kind=LogKind.PLACEMENT).append(0, 1).lacks_evidence
    assert not Script(server).append(0, 1).lacks_evidence
    daily = Script(server, Mode.DAILY, LogKind.PLACEMENT)
    with refused("FAILED_PRECONDITION", "INPUT_LOG_REQUIRED"):
        daily.append(0, 1)
    game = server.game(Run(ruleset="classic-1", mode=daily.run.mode, seed=daily.seed), 3)
    server.clock.advance(game.now_ms)
    daily.client.append_moves(daily.run_id, 0, game.log[: game.locked_size])
    assert daily.client.submit_run(daily.run_id, b"").ranking == Verdict.RANKS
