"""A moderator names a guest as a leaderboard does."""

import pytest

from speedbonbon.engine import Mode
from speedbonbon.v1.review_pb2 import Decision
from tests.replays.duels.matches import match
from tests.service.harness import ENDLESS, command, refused

ROWDY = "guest:Rowdy#a715000000000001"
TWIN = "guest:Rowdy#a715000000000002"


@pytest.fixture
def server(make_server):
    return make_server(guests="true")


def review(server, *words, **options):
    flags = "--server", server.address, "--data", server.data
    token = server.token("moderator", "moderator")
    return command("review", *words, *flags, "--token", token, **options).output


def ranked(server):
    return {player_id for player_id, _ in server.standings()}


@pytest.mark.contract
def test_every_call_of_a_moderator_finds_the_guest(server):
    others = {"guest:Rowdy#b715000000000001", "guest:Howdy#a715000000000003"}
    for player_id in (ROWDY, *others):
        server.play(player_id)
    moderator = server.moderator
    moderator.ban_player("Rowdy#a715")
    assert ranked(server) == others
    moderator.unban_player("Rowdy#a715")
    assert ranked(server) == {ROWDY, *others}
    assert [each.player_id for each in moderator.list_decisions("Rowdy#a715")] == [ROWDY] * 2
    assert [run.player_id for run in moderator.list_runs("Rowdy#a715")] == [ROWDY]
    assert moderator.get_player_stats("Rowdy#a715").player_id == ROWDY
    around = moderator.get_leaderboard(ENDLESS, around_player_id="Rowdy#a715", page_size=1)
    assert [entry.player_id for entry in around.entries] == [ROWDY]
    assert server.reader.get_player_stats("Rowdy#a715").runs == 0
    assert moderator.erase_player("Rowdy#a715") == 1
    assert ranked(server) == others


def test_the_command_line_says_whom_it_means(server):
    server.play(ROWDY)
    assert review(server, "ban", "Rowdy#a715") == f"{ROWDY} is banned.\n"
    assert review(server, "unban", "Rowdy#a715") == f"{ROWDY} is not banned.\n"
    assert f"unban  {ROWDY}" in review(server, "audit", "--player", "Rowdy#a715")
    asked, done = review(server, "erase", "Rowdy#a715", input="y\n").splitlines()
    assert (ROWDY in asked, done) == (True, f"Erased {ROWDY}. Judged runs: 1")


@pytest.mark.parametrize("words", [["ban"], ["unban"], ["erase", "--yes"], ["duels"]], ids=str)
def test_none_or_several_fail_with_the_cause(server, words):
    assert "No guest is shown as 'Rowdy#a715'" in review(server, *words, "Rowdy#a715", code=1)
    server.play(ROWDY)
    assert ROWDY in review(server, *words, "Rowdi#a715", code=1)
    server.play(TWIN)
    assert f"{ROWDY}, {TWIN}" in review(server, *words, "Rowdy#a715", code=1)
    assert not list(server.moderator.list_decisions())


def test_a_crowd_of_namesakes_fits_into_an_error(server):
    name = "\U0001f36c" * 20
    for number in range(40):
        server.client(f"guest:{name}#a715{number:012}").start_run(Mode.ENDLESS)
    with refused("FAILED_PRECONDITION", "NAME_AMBIGUOUS") as caught:
        server.moderator.ban_player(f"{name}#a715")
    assert "and 35 more" in caught.value.message


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Rowdy", " rowdy #A715 "),
        ("Rowdy", "guest:Rowdy#a715"),
        ("Rowdy", "Rowdy#a715000000000001"),
        ("Zoë", "Zoe\u0308#a715"),
        ("No #1", "No #1#a715"),
        ('"a\\%_', '"a\\%_#a715'),
        ("Ro\u200bw  dy", "Row dy#a715"),
        ("\u5c71\u3000\u5ddd", "\u5c71 \u5ddd#a715"),
        ("\u3164", "#a715"),
        ("a\u200db", r"guest:a\u200db#a715000000000001"),  # As the command line prints it.
    ],
    ids=ascii,
)
def test_what_cannot_be_seen_need_not_be_typed(server, name, typed):
    player_id = f"guest:{name}#a715000000000001"
    server.client(player_id).start_run(Mode.ENDLESS)
    assert server.moderator.get_player_stats(typed).player_id == player_id


def test_a_guest_is_found_by_a_duel_or_a_ban_alone(server):
    duellist = "guest:Duellist#d0e1000000000001"
    server.table.submit_duel(match(duellist), request_id="r")
    assert duellist in review(server, "duels", "Duellist#d0e1")
    server.moderator.ban_player(ROWDY)
    assert review(server, "unban", "Rowdy#a715") == f"{ROWDY} is not banned.\n"


@pytest.mark.parametrize("player_id", ["new", "team#7", "Ann#12345", "a#0123456789abcdef", ROWDY])
def test_an_id_without_a_run_can_be_banned(server, player_id):
    server.moderator.ban_player(player_id)
    server.play(player_id)
    assert ranked(server) == set()


@pytest.mark.parametrize(("guests", "flags"), [("false", []), ("true", ["--exact"])])
def test_so_can_one_that_looks_like_a_shown_name(make_server, guests, flags):
    server = make_server(guests=guests)
    assert "Ann#1234 is banned" in review(server, "ban", "Ann#1234", *flags)
    assert server.moderator.erase_player("Ann#1234") == 0
    server.play("Ann#1234")
    assert ranked(server) == set()


def test_an_id_that_has_played_comes_before_a_shown_name(server):
    server.play(ROWDY)
    server.play("Rowdy#a715")
    server.moderator.ban_player("Rowdy#a715")
    assert ranked(server) == {ROWDY}


def test_a_ban_that_once_missed_does_not_hide_the_guest(server):
    server.play(ROWDY)
    server.moderator.ban_player("Rowdy#a715", exact=True)
    server.moderator.ban_player("Rowdy#a715")
    assert ranked(server) == set()
    server.moderator.unban_player("Rowdy#a715", exact=True)
    last = next(server.moderator.list_decisions())
    assert (last.action, last.player_id) == (Decision.UNBAN, "Rowdy#a715")
