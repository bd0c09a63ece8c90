"""A failure of ours is an error to retry, never a verdict."""

import threading

import duckdb
import pytest

from speedbonbon.engine import Mode
from speedbonbon.service.base.errors import StartupError, Unavailable
from speedbonbon.service.client import Client
from speedbonbon.service.runs import verdict as judging
from speedbonbon.v1.replay_pb2 import Verdict
from speedbonbon.v1.run_pb2 import Run
from tests.service.harness import DAY, MINUTE, Server, refused


def fail_once(server, table, *, durably):
    """Make the next append to a table fail, before or after it has happened."""
    database = server.app.database

    def append(name, rows):
        if name != table or durably:
            type(database).append(database, name, rows)
        if name == table:
            del database.append
            raise duckdb.IOException("No space left on device")

    database.append = append


@pytest.mark.parametrize("durably", [False, True])
def test_a_failed_submit_can_be_sent_again(server, durably):
    run = server.client().start_run(Mode.ENDLESS)
    game = server.game(run, 30)
    server.clock.advance(MINUTE)
    fail_once(server, "facts", durably=durably)
    for _ in range(1 if durably else 2):
        with refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
            server.client().submit_run(run.run_id, game.log)
    assert (server.probe("/readyz")[0], server.probe("/healthz")[0]) == (503, 200)

    server.clock.advance(2 * DAY)
    assert server.client().get_run(run.run_id).state == (Run.JUDGED if durably else Run.OPEN)
    server.do_chores()
    assert server.probe("/readyz")[0] == 200
    assert server.client().submit_run(run.run_id, game.log).status == Verdict.VERIFIED
    assert server.standings() == [("p", game.score)]
    assert server.client().get_player_stats().runs == 1


@pytest.mark.parametrize("durably", [False, True])
def test_the_client_retries_a_failed_start_without_losing_the_attempt(server, durably):
    fail_once(server, "facts", durably=durably)
    tries = []

    def token():
        if tries:
            server.do_chores()
        tries.append(threading.get_ident())
        return server.token("p")

    with Client(server.address, token) as client:
        assert client.start_run(Mode.DAILY).eligible
        assert len(tries) == 2
        assert len(list(client.list_runs())) == 1


def test_a_failed_save_of_the_projections_doubles_nothing(server):
    score = server.play(pairs=30).verdict.result.score
    fail_once(server, "entries", durably=True)
    with pytest.raises(Unavailable):
        server.do_chores()
    server.do_chores()
    assert server.sql("SELECT count(*) FROM results") == [(1,)]
    assert server.restart().standings() == [("p", score)]


def test_a_bug_in_the_engine_leaves_the_run_open(server, monkeypatch):
    run = server.client().start_run(Mode.ENDLESS)
    monkeypatch.setattr(judging, "verify", lambda *_: 1 / 0)
    with refused("INTERNAL", "INTERNAL"):
        server.client().submit_run(run.run_id, b"")
    assert server.client().get_run(run.run_id).state == Run.OPEN


def test_a_second_server_on_the_folder_or_the_port_is_refused(server, make_server):
    with pytest.raises(StartupError, match="Another server is using"):
        Server(server.data).start()
    with pytest.raises(StartupError, match="Cannot listen for gRPC"):
        make_server(grpc=server.address)
    with pytest.raises(StartupError, match="Cannot listen on"):
        make_server(admin=server.admin)
    assert server.play().standing == Run.RANKED


def test_a_database_from_a_newer_release_is_refused(server):
    server.sql("UPDATE meta SET value = '99' WHERE key = 'schema_version'")
    with pytest.raises(StartupError, match="schema version 99"):
        server.restart()
