"""Where the server listens, and who counts as one visitor."""

import socket

import grpc
import pytest

from speedbonbon.replays.files.text import InputError
from speedbonbon.service.access.callers import Role
from speedbonbon.service.base.addresses import Visitors, address_in, dialled
from speedbonbon.service.base.config import load_settings
from speedbonbon.service.client import CallError
from speedbonbon.v1 import guest_pb2, guest_pb2_grpc
from tests.service.api.test_http import call, guest
from tests.service.harness import HOUR, command, http_get

ANYWHERE = dict.fromkeys(("grpc", "http", "admin"), "[::]:0")


@pytest.fixture
def ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("needs IPv6 on loopback")


def over_http(server, forwarded_for):
    reply = guest(server, "x", x_forwarded_for=forwarded_for)
    return reply if isinstance(reply, str) else "OK"


def over_grpc(server, forwarded_for, name="x"):
    with grpc.insecure_channel(server.address) as channel:
        create = guest_pb2_grpc.GuestServiceStub(channel).CreateGuest
        try:
            create(
                guest_pb2.CreateGuestRequest(name=name),
                metadata=[("x-forwarded-for", forwarded_for)],
            )
        except grpc.RpcError as error:
            return CallError(error).reason
    return "OK"


def dial(server, host):
    for name in ("address", "http", "admin"):
        setattr(server, name, f"{host}:{getattr(server, name).rpartition(':')[2]}")


def test_the_ipv6_wildcard_takes_both_families_and_each_is_one_visitor(make_server, ipv6):
    server = make_server(**ANYWHERE, guests="true", guests_per_hour=2, trusted_proxies="")
    token = server.token("o", Role.OPERATOR)
    command("backup", "--token", token, "--set", f"grpc={server.address}")
    for host in ("127.0.0.1", "[::1]"):
        dial(server, host)
        assert http_get(f"http://{server.admin}/readyz")[0] == 200
        ways = (over_http, over_grpc) * 2
        outcomes = [way(server, f"192.0.2.{number}") for number, way in enumerate(ways)]
        assert outcomes == ["OK", "OK", "RATE_LIMITED", "RATE_LIMITED"]


def test_an_ipv4_proxy_is_trusted_on_the_ipv6_wildcard(make_server, ipv6):
    server = make_server(**ANYWHERE, guests="true", guests_per_hour=1)
    dial(server, "127.0.0.1")
    ways = (over_http, over_grpc) * 2
    assert {way(server, f"192.0.2.{number}") for number, way in enumerate(ways)} == {"OK"}


def test_a_wildcard_is_dialled_on_loopback():
    assert {dialled(f"{host}:80") for host in ("0.0.0.0", "[::]", "::")} == {"127.0.0.1:80"}
    assert [dialled(host) for host in ("10.0.0.0:80", "[::1]:80")] == ["10.0.0.0:80", "[::1]:80"]


def test_a_64_is_one_address_on_both_ports_and_uses_up_nobody_elses_allowance(make_server):
    server = make_server(guests="true", guests_per_hour=1, trusted_proxies="127.0.0.0/8")
    outcomes = [
        (over_http, over_grpc)[number % 2](server, f"2001:db8:1:2::{number:x}")
        for number in range(1, 256)
    ]
    assert outcomes == ["OK"] + ["RATE_LIMITED"] * 254
    assert over_grpc(server, "2001:db8:1:3::1") == "OK"


def test_a_64_has_one_rate_limit(make_server):
    server = make_server(call_burst=1)
    hosts = ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1")
    replies = [call(server, "GuestService/GetGuestSettings", {}, x_forwarded_for=h) for h in hosts]
    assert replies == [{}, "RATE_LIMITED", {}]


def test_a_48_cannot_use_up_the_servers_allowance(make_server):
    server = make_server(guests="true", guests_per_hour=1)
    outcomes = [over_http(server, f"2001:db8:1:{number:x}::1") for number in range(120)]
    assert outcomes.count("OK") == 10
    assert over_http(server, "2001:db8:2::1") == "OK"


def test_a_refusal_by_the_servers_limit_costs_an_address_nothing(make_server):
    server = make_server(guests="true", guests_per_hour=1)
    outcomes = [over_http(server, f"192.0.2.{number}") for number in range(101)]
    assert outcomes == ["OK"] * 100 + ["RATE_LIMITED"]
    server.clock.advance(HOUR // 100)
    assert over_http(server, "192.0.2.100") == "OK"


@pytest.mark.parametrize(
    ("proxies", "peer", "headers", "visitor"),
    [
        ("10.0.0.0/8", "192.0.2.1", ["192.0.2.2"], "192.0.2.1"),
        ("10.0.0.0/8", "10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.0/8", "10.0.0.1", ["192.0.2.9, 192.0.2.1", "10.0.0.2"], "192.0.2.1"),
        ("10.0.0.0/8", "10.0.0.1", ["192.0.2.9, unknown"], "10.0.0.1"),
        ("10.0.0.0/8", "::ffff:10.0.0.1", ["::ffff:192.0.2.1"], "192.0.2.1"),
        ("::ffff:10.0.0.1", "10.0.0.1", ["192.0.2.1:4711"], "192.0.2.1"),
        ("fe80::/10", "[fe80::1%eth0]:1", ["[2001:DB8:1:2::7]:4711"], "2001:db8:1:2::/64"),
        ("*", "10.0.0.1", ["64:ff9b::192.0.2.1, 2001:db8::1"], "192.0.2.1"),
    ],
)
def test_the_visitor_is_the_last_address_that_is_not_trusted(proxies, peer, headers, visitor):
    assert Visitors([proxies]).behind(address_in(peer), headers) == visitor


@pytest.mark.parametrize("entry", ["haproxy", "10.0.0.1/8", "10.0.0.0/33", "10.0.0.1:80"])
def test_a_bad_proxy_is_named(entry):
    with pytest.raises(InputError, match=f"`trusted_proxies` takes .*{entry}"):
        load_settings(None, {}, {"trusted_proxies": f"127.0.0.1,{entry}"})
