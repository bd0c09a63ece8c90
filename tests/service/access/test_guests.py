"""A guest's identity lasts until it is erased, and no longer."""

import gc
import tracemalloc

import jwt
import pytest

from speedbonbon.engine import Mode
from speedbonbon.service.access.callers import Role
from speedbonbon.service.base.errors import Unauthenticated
from speedbonbon.service.client import Client
from tests.service.api.test_http import call, guest
from tests.service.harness import DAY, refused, wait_for
from tests.service.review.test_erasure import files_that_name

YEAR = 365 * DAY


@pytest.fixture
def server(make_server):
    return make_server(guests="true")


def renew(server, key):
    return call(server, "GuestService/RenewGuest", {"renewalKey": key})


def start(server, token):
    with Client(server.address, token, retry_seconds=0) as client:
        return client.start_run(Mode.ENDLESS)


def test_the_longest_name_makes_a_working_id(server):
    name = "\U0001f469\u200d\U0001f373" * 9 + "\u5c71\u5ddd"
    assert start(server, guest(server, name)["token"]).player_id.startswith(f"guest:{name}#")
    assert {guest(server, each) for each in (name + "x", "\u3164")} == {"BAD_NAME"}


def test_a_key_of_an_earlier_release_renews_whatever_its_name(server):
    player_id = "guest:\u3164#0123456789abcdef"
    claims = {"sub": player_id, "roles": [], "aud": "speedbonbon/guest-renewal", "exp": 1}
    key = jwt.encode(claims, (server.data / "token.key").read_bytes().strip())
    assert start(server, renew(server, key)["token"]).player_id == player_id


@pytest.mark.parametrize("wrong_by", [2 * YEAR, -2 * YEAR])
def test_a_wrong_clock_costs_no_identity(server, wrong_by):
    made = guest(server, "Rowdy")
    server.clock.step(wrong_by)
    meanwhile = renew(server, made["renewalKey"])
    server.clock.step(-wrong_by)
    assert renew(server, meanwhile["renewalKey"])["playerId"] == made["playerId"]


@pytest.mark.contract
def test_an_erased_guest_does_not_come_back(server):
    gone, stays = guest(server, "Rowdy"), guest(server, "Stays")
    start(server, gone["token"])
    server.moderator.erase_player(gone["playerId"])
    for rebuild in (False, True, False):
        assert renew(server, gone["renewalKey"]) == "GUEST_ERASED"
        assert call(server, "RunService/ListRuns", {}, gone["token"]) == "GUEST_ERASED"
        with refused("UNAUTHENTICATED", "GUEST_ERASED"):
            start(server, gone["token"])
        assert start(server, renew(server, stays["renewalKey"])["token"]).run_id
        server.do_chores()
        server.restart(rebuild=rebuild)
    assert files_that_name(server, "Rowdy") == []


@pytest.mark.parametrize("player_id", ["guest:7", "Rowdy#0123456789abcdef"])
def test_anyone_else_may_play_again(server, player_id):
    server.play(player_id)
    server.moderator.erase_player(player_id)
    assert server.play(player_id).eligible


def test_a_replica_that_has_not_heard_of_the_erasure_refuses_too(cluster):
    first, second = cluster.add(guests="true"), cluster.add(guests="true")
    starter, renewer = guest(first, "Starter"), guest(first, "Renewer")
    first.moderator.erase_player(starter["playerId"])
    with refused("UNAUTHENTICATED", "GUEST_ERASED"):
        start(second, starter["token"])
    first.moderator.erase_player(renewer["playerId"])
    assert renew(second, renewer["renewalKey"]) == "GUEST_ERASED"


def test_padding_is_not_kept(server):
    made, app = guest(server, "Rowdy"), server.app
    tracemalloc.start()
    try:
        for spaces in range(2**20, 2**20 + 8):
            wait_for(app.guests.renew(made["renewalKey"] + " " * spaces, server.clock.now()))
            app.authenticator.caller(f"Bearer {made['token']}" + " " * spaces, 0)
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 2**20
    finally:
        tracemalloc.stop()


def test_one_players_tokens_do_not_push_out_anothers(make_server, monkeypatch):
    monkeypatch.setattr("speedbonbon.service.access.token_cache._MOST_TOKENS", 20)
    server = make_server()
    authenticator, quiet = server.app.authenticator, f"Bearer {server.token('quiet')}"
    first = authenticator.caller(quiet, 0)
    for number in range(100):
        authenticator.caller(f"Bearer {server.token('busy', Role.PLAYER, 1 + number)}", 0)
    assert authenticator.caller(quiet, 0) is first

    for number in range(20):
        authenticator.caller(f"Bearer {server.token(f'p{number}')}", 0)
    again = authenticator.caller(quiet, 0)
    assert (again == first, again is first) == (True, False)


def test_a_token_that_is_not_text_is_invalid(server):
    with pytest.raises(Unauthenticated, match="not a JWT"):
        server.app.authenticator.caller("Bearer a.b.\udcff", 0)
