"""What one player can do to the others, with any RPC, at the rate limit and 32 calls at once."""

import itertools
import statistics
import time
from datetime import date, timedelta

import uvloop

from speedbonbon.engine import Key, Mode
from speedbonbon.engine.school import LESSONS
from speedbonbon.replays.log import (
    EMPTY_LOG,
    MAX_LOG_BYTES,
    Lock,
    LogKind,
    Press,
    decode,
    encode,
    encode_event,
)
from speedbonbon.service.base.config import Settings
from speedbonbon.service.cli.child_server import ChildServer
from speedbonbon.v1 import guest_pb2, leaderboard_pb2, replay_pb2, run_pb2, school_pb2
from tests.benchmarks import load, stores
from tests.benchmarks.figures import Figure
from tests.benchmarks.load import Call, Target, measure

_CALLS, _AT_ONCE, _BYTES_A_CALL = 600, 32, 16 * 1024
_APPENDS_A_RUN = 20
_MOST_FLOODS = 16


def figures(folder, size):
    stores.make(data := folder / f"{size}-runs", size)
    count = 2 * _MOST_FLOODS * _CALLS
    plain = uvloop.run(stores.add_open_runs(data, count + 4000))
    witnessed = uvloop.run(stores.add_open_runs(data, count // _APPENDS_A_RUN, deal_pairs=8))
    with ChildServer(data, flags=["--guests"]) as server:
        target = Target(server.grpc, server.process.pid)
        submits = (_submit(server, run) for run in plain)
        appends = (call for run in witnessed for call in _appends(server, run))
        measure(target, list(itertools.islice(submits, 4000)), 64)  # They fill the top 100.
        for name, player, method, requests in _floods(server):
            token = server.token(player)
            flood = [
                Call(f"/speedbonbon.v1.{method}", each.SerializeToString(), token)
                for each in requests
            ]
            per_second = Settings().calls_per_second / (1 + len(flood[0].request) // _BYTES_A_CALL)
            calm = _others(target, submits, appends)
            flood = list(itertools.islice(itertools.cycle(flood), int(300 * per_second)))
            with load.in_background(target, flood, _AT_ONCE, per_second, refusable=True):
                busy = _others(target, submits, appends)
            # The worse of the two calls. A mean, because a median would hide long stalls.
            work = max(calm, key=lambda work: _mean(busy[work]) / _mean(calm[work]))
            yield Figure(
                f"{work} beside {name}, mean",
                *(_mean(busy[work]), "without", _mean(calm[work]), "µs", 3),
                note=busy[work].tail,
            )


def _mean(measured):
    return statistics.mean(measured.latencies_us)


def _others(target, submits, appends):
    calls = {"SubmitRun": submits, "AppendMoves": appends}
    return {work: measure(target, list(itertools.islice(calls[work], _CALLS))) for work in calls}


def _submit(server, run):
    request = run_pb2.SubmitRunRequest(run_id=run.run_id, log=run.game.log)
    return Call(load.SUBMIT, request.SerializeToString(), server.token(run.player_id))


def _appends(server, run):
    kind, events = decode(run.game.log)
    stops = [at + 1 for at, event in enumerate(events) if isinstance(event, Lock)]
    logs = [b"", *(encode(kind, events[:stop]) for stop in stops[:_APPENDS_A_RUN])]
    for stored, log in itertools.pairwise(logs):
        request = run_pb2.AppendMovesRequest(
            run_id=run.run_id, offset=len(stored), log=log[len(stored) :]
        )
        yield Call(load.APPEND, request.SerializeToString(), server.token(run.player_id))


def _floods(server):
    """Each with its name, its player, its RPC and its requests."""
    veteran, regular = stores.player(stores.VETERAN), stores.player(stores.REGULAR)
    request_id, practising = str(time.time()), f"practising-{time.time()}"
    with server.client(veteran) as client:
        judged = client.start_run(Mode.PRACTICE, request_id=request_id)
        client.submit_run(judged.run_id, b"")
        judged_runs = (run for run in client.list_runs(page_size=1000) if run.verdict.status)
        old_runs = [run.run_id for run in itertools.islice(judged_runs, 1, 3000, 10)]
    with server.client(practising) as client:
        practice = client.start_run(Mode.PRACTICE)
    turn = encode_event(Press(0, Key.TURN_RIGHT), 0)
    long, empty = (
        replay_pb2.Replay(mode=replay_pb2.MODE_ENDLESS, seed=bytes(16), log=log)
        for log in (LogKind.INPUT.header.ljust(MAX_LOG_BYTES, turn), EMPTY_LOG)
    )
    days = (date.today() - timedelta(ago) for ago in range(2, 200))  # noqa: DTZ011
    board, stats = leaderboard_pb2.GetLeaderboardRequest, leaderboard_pb2.GetPlayerStatsRequest
    practice_mode = replay_pb2.MODE_PRACTICE
    floods = {
        "LeaderboardService/GetPlayerStats": {
            "the statistics of 20,000 runs": [stats(player_id=veteran)],
            "the statistics of ever other players": [
                stats(player_id=stores.player(n)) for n in range(30_000)
            ],
        },
        "RunService/ListRuns": {"pages of 1,000 runs": [run_pb2.ListRunsRequest(page_size=1000)]},
        "LeaderboardService/GetLeaderboard": {
            "pages of 1,000 entries": [board(board="endless.classic-1.score", page_size=1000)],
            "past days' leaderboards": [
                board(board=f"daily.classic-1.{day}.score") for day in days
            ],
        },
        "ReplayService/GetReplay": {
            "old replays": [replay_pb2.GetReplayRequest(run_id=id_) for id_ in old_runs]
        },
        "ReplayService/VerifyReplay": {
            "logs of 2 MiB": [replay_pb2.VerifyReplayRequest(replay=long)]
        },
        "ReplayService/BatchVerifyReplays": {
            "batches of 256": [replay_pb2.BatchVerifyReplaysRequest(replays=[empty] * 256)]
        },
        "SchoolService/GetLessonAdvice": {
            "advice in lessons": [
                school_pb2.GetLessonAdviceRequest(lesson_id=each.id) for each in LESSONS
            ]
        },
        "RunService/StartRun": {
            "repeated starts": [run_pb2.StartRunRequest(mode=practice_mode, request_id=request_id)]
        },
        "RunService/SubmitRun": {
            "repeated submits": [run_pb2.SubmitRunRequest(run_id=judged.run_id)]
        },
        "GuestService/CreateGuest": {"new guests": [guest_pb2.CreateGuestRequest(name="Guest")]},
    }
    for method, by_name in floods.items():
        for name, requests in by_name.items():
            yield name, veteran, method, requests
    yield "a list of 20 runs", regular, "RunService/ListRuns", [run_pb2.ListRunsRequest()]
    advice = run_pb2.GetAdviceRequest(run_id=practice.run_id)
    yield "advice in a run", practising, "RunService/GetAdvice", [advice]
    yield (
        "new starts",
        practising,
        "RunService/StartRun",
        [run_pb2.StartRunRequest(mode=practice_mode)],
    )
