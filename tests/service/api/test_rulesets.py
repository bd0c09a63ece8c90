import re

import pytest

from speedbonbon.engine import CLASSIC_1, Mode
from speedbonbon.replays.files.rulesets import read_ruleset
from speedbonbon.service.base.errors import StartupError
from speedbonbon.v1.run_pb2 import Run
from tests.service.harness import DAY, refused

FIVE = 'id = "five-1"\ncolours = 5\nripening_pairs = "never"\nfall_times_ms = [600, 300]\n'


@pytest.fixture
def five(tmp_path):
    path = tmp_path / "five.toml"
    path.write_text(FIVE)
    return path


def test_a_client_gets_every_number_of_a_ruleset(make_server, five):
    client = make_server(ruleset_files=str(five)).client()
    assert client.get_ruleset() == CLASSIC_1
    assert client.get_ruleset("five-1") == read_ruleset(five)
    with refused("NOT_FOUND", "RULESET_NOT_FOUND"):
        client.get_ruleset("six-1")


def test_a_client_plays_on_a_server_from_before_duels(server, monkeypatch):
    client = server.client()
    call = client._call

    def without_duel_fields(method, request):
        reply = call(method, request)
        for field in reply.DESCRIPTOR.fields:
            if re.search("^ladder_|_heat_ms$|^candy_points$", field.name):
                reply.ClearField(field.name)
        return reply

    monkeypatch.setattr(client, "_call", without_duel_fields)
    assert client.get_ruleset() == CLASSIC_1


def test_a_ruleset_has_its_own_boards_and_a_day_keeps_its_ruleset(server, five):
    server.play("a", Mode.DAILY)
    classic = server.client("a").start_run(Mode.ENDLESS)
    server.restart(ruleset="five-1", ruleset_files=str(five))

    run = server.play("b", pairs=30)
    assert (run.board, run.standing) == ("endless.five-1.score", Run.RANKED)
    assert server.play("b", Mode.DAILY).ruleset == "classic-1"
    server.client("a").submit_run(classic.run_id, b"")
    assert server.standings() == [("a", 0)]
    server.clock.advance(DAY)
    assert server.play("b", Mode.DAILY).ruleset == "five-1"
    assert [board.name for board in server.reader.list_boards("2027-01-15").boards][::2] == [
        "endless.five-1.score",
        "endless.classic-1.score",
        "daily.classic-1.2027-01-15.score",
        "duel.five-1.score",
    ]


def test_a_used_ruleset_may_neither_change_nor_go(make_server, five):
    server = make_server(ruleset="five-1", ruleset_files=str(five))
    server.client().start_run(Mode.PRACTICE)
    five.write_text(FIVE + "rest_ms = 400")
    with pytest.raises(StartupError, match=r"five-1 has changed.*rest_ms was 500 and is 400"):
        server.restart()
    with pytest.raises(StartupError, match="under the ruleset five-1, but no file"):
        server.restart(ruleset="classic-1", ruleset_files="")
    five.write_text("# The same numbers, written otherwise.\nrest_ms = 500\n" + FIVE)
    assert server.restart(ruleset_files=str(five)).play().ruleset == "classic-1"


def test_an_unused_ruleset_may_change(make_server, five):
    server = make_server(ruleset="five-1", ruleset_files=str(five))
    five.write_text(FIVE + "rest_ms = 400")
    assert server.restart().client().get_ruleset().rest_ms == 400
