"""Requests that never end."""

import contextlib
import sys

import grpc
import pytest

from speedbonbon.engine import Mode
from speedbonbon.replays.log import MAX_LOG_BYTES
from speedbonbon.service.cli.child_server import ChildServer
from speedbonbon.service.client import Client
from tests.benchmarks import load
from tests.faults.crowd import eventually
from tests.faults.raw import CALLS, GrpcCall, HttpCall, connect
from tests.faults.test_callers import START, verify_request
from tests.service.harness import metric

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and 127.0.0.2")

GUEST_SETTINGS = "/speedbonbon.v1.GuestService/GetGuestSettings"
BOARDS = "/speedbonbon.v1.LeaderboardService/ListBoards"
HEALTH = "/grpc.health.v1.Health/Check"
REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
LARGEST = 5 * 2**20


@pytest.fixture
def server(tmp_path):
    with ChildServer(tmp_path) as server:
        yield server
    assert '"level":"error"' not in server.log_file.read_text()


@pytest.fixture
def begin(server):
    with contextlib.ExitStack() as links:

        def begin(port, path, player, size, source="127.0.0.1"):
            link = links.enter_context(connect(getattr(server, port), source))
            return CALLS[port](link, path, server.token(player), size)

        yield begin


def assert_small_calls_are_answered(server, player="honest"):
    with Client(server.grpc, server.token(player), retry_seconds=0) as client:
        assert client.start_run(Mode.ENDLESS).run_id
    for port, kind in CALLS.items():
        for path in (BOARDS, GUEST_SETTINGS):
            with connect(getattr(server, port)) as link:
                assert kind(link, path, server.token(player), 0).outcome() == "OK"
    with connect(server.grpc) as link:
        assert GrpcCall(link, HEALTH, "", 0).outcome() == "OK"


@pytest.mark.parametrize("port", CALLS)
def test_hundreds_of_guests_with_unfinished_requests_hold_up_nobody(server, begin, port):
    for number in range(300):
        begin(port, START, f"guest {number}", 100, f"127.0.1.{number % 250 + 1}").send(b"x")
        begin(port, GUEST_SETTINGS, "nobody", 100, f"127.0.0.{number % 250 + 1}").send(b"x")
    for _ in range(20):
        begin(port, load.VERIFY, "honest", LARGEST).send(b"x")
    assert_small_calls_are_answered(server)


@pytest.mark.parametrize("port", CALLS)
def test_memory_is_bounded_and_a_slow_player_gets_through(server, begin, port):
    request, parts = verify_request(MAX_LOG_BYTES), 50
    step = len(request) // parts + 1
    slow = begin(port, load.VERIFY, "slow", len(request))
    for part in range(parts):
        slow.send(request[part * step :][:step])
        for guest in range(4 if part < parts - 1 else 0):
            call = begin(port, load.VERIFY, f"guest {part} {guest}", LARGEST, f"127.0.1.{guest}")
            call.send(bytes(LARGEST - 1))
    assert slow.outcome() == "OK"
    assert_small_calls_are_answered(server)
    peak_mib = load.peak_memory_mib(server.process.pid)
    print(port, f"peak {peak_mib:.0f} MiB")
    assert peak_mib < {"http": 450, "grpc": 850}[port]  # 980 MiB were sent.
    refusals = {"method": "VerifyReplay", "code": "RESOURCE_EXHAUSTED"}
    assert metric(server.admin, "speedbonbon_rpcs_total", **refusals) > 0


def test_guests_who_come_back_displace_each_other_and_not_their_slow_neighbour(server, begin):
    def lap():
        return [begin("grpc", START, f"guest {number}", 100) for number in range(150)]

    assert lap()[0].outcome() == "OVERLOADED"
    lap()
    request = verify_request(MAX_LOG_BYTES)
    slow = begin("grpc", load.VERIFY, "slow", len(request))
    slow.send(request[:-1])
    lap()
    assert_small_calls_are_answered(server)
    slow.send(request[-1:])
    assert slow.outcome() == "OK"


@pytest.mark.parametrize("path", [GUEST_SETTINGS, HEALTH, REFLECTION])
def test_calls_without_a_token_take_little_memory(server, begin, path):
    for number in range(80):
        begin("grpc", path, "nobody", LARGEST, f"127.0.1.{number}").send(bytes(LARGEST - 1))
    assert_small_calls_are_answered(server)
    assert load.peak_memory_mib(server.process.pid) < 450


def test_large_requests_of_one_player_wait_for_each_other(server):
    options = {"metadata": [("authorization", f"Bearer {server.token('p')}")]}
    unknown_field = b"\x7a\x80\x80\x08" + bytes(2**17)
    with grpc.insecure_channel(server.grpc) as channel:
        calls = [channel.unary_unary(BOARDS).future(unknown_field, **options) for _ in range(110)]
        assert all(call.result() for call in calls)


@pytest.mark.parametrize(
    "opening",
    [
        b"GET /",
        b"GET / HTTP/1.1\r\nx: ",
        b"POST / HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n0\r\nx: ",
    ],
    ids=["path", "header", "trailer"],
)
def test_an_endless_head_is_cut_off(server, opening):
    with connect(server.http) as link:
        link.sendall(opening)
        with pytest.raises(ConnectionError):
            link.sendall(b"x" * 2**25)


def test_requests_cannot_pile_up_on_one_connection(server):
    with connect(server.http) as link, pytest.raises(ConnectionError):
        link.sendall(b"GET / HTTP/1.1\r\n\r\n" * 2**20)
    assert load.peak_memory_mib(server.process.pid) < 250


def test_a_caller_who_hangs_up_leaves_nothing_behind(server):
    def arriving():
        return metric(server.admin, "speedbonbon_queue_depth", queue="HTTP requests")

    with connect(server.http) as link:
        HttpCall(link, START, server.token("p"), 100).send(b"x")
        eventually(lambda: arriving() == 1)
    eventually(lambda: arriving() == 0)
