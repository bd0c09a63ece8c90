"""Requests in gzip, and large ones in JSON."""

import gzip
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from connectrpc.client import ConnectClientSync
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.protocol import ProtocolType

from speedbonbon.replays.log import MAX_LOG_BYTES
from speedbonbon.service.access.callers import Role
from speedbonbon.service.api.transport import unpacking
from speedbonbon.v1 import leaderboard_pb2, replay_pb2
from tests.benchmarks.load import VERIFY
from tests.faults.crowd import eventually
from tests.faults.test_callers import verify_request
from tests.service.api.test_http import call, request

BOARDS = "LeaderboardService/ListBoards"


def method(service, name, sent, received, kind=StreamType.UNARY):
    return MethodInfo(
        name=name,
        service_name=f"speedbonbon.v1.{service}",
        input=sent,
        output=received,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=kind,
    )


def padded(size):
    return b"{}".ljust(size)


def call_packed(server, data, name=BOARDS):
    return call(server, name, data, server.token("p"), content_encoding="gzip")


@pytest.mark.parametrize("protocol", [ProtocolType.CONNECT, ProtocolType.GRPC_WEB])
@pytest.mark.parametrize("codec", [google_protobuf_binary_codec, google_protobuf_json_codec])
def test_the_official_connect_client_works_with_its_gzip(server, protocol, codec):
    headers = {"authorization": f"Bearer {server.token('r', Role.READER)}"}
    with ConnectClientSync(f"http://{server.http}", codec=codec(), protocol=protocol) as client:
        for size in (100, MAX_LOG_BYTES):
            sent = replay_pb2.VerifyReplayRequest.FromString(verify_request(size))
            verify = method("ReplayService", "VerifyReplay", type(sent), replay_pb2.Verdict)
            verdict = client.execute_unary(request=sent, method=verify, headers=headers)
            assert verdict == server.reader.verify_replay(sent.replay)
        sent, batch = (
            leaderboard_pb2.WatchChangesRequest(),
            type(next(server.reader.watch_changes())),
        )
        watch = method(
            "LeaderboardService", "WatchChanges", type(sent), batch, StreamType.SERVER_STREAM
        )
        feed = client.execute_server_stream(request=sent, method=watch, headers=headers)
        assert next(feed).caught_up
        feed.close()


def test_the_size_limit_holds_for_what_is_unpacked(server):
    most = 5 * 2**20 * 4 // 3
    assert call_packed(server, gzip.compress(padded(most)))["today"]
    bomb = gzip.compress(padded(most + 1))
    assert call_packed(server, bomb) == "REQUEST_TOO_LARGE"
    assert call_packed(server, bomb[:-4] + (2).to_bytes(4, "little")) == "BAD_REQUEST"
    small_bomb = gzip.compress(padded(8193))
    assert call_packed(server, small_bomb, "GuestService/GetGuestSettings") == "REQUEST_TOO_LARGE"


@pytest.mark.parametrize(
    "data", [b"{}", gzip.compress(b"{}", mtime=0)[:-1], gzip.compress(b"{}", mtime=0) * 2]
)
def test_bad_gzip_is_named(server, data):
    assert call_packed(server, data) == "BAD_REQUEST"


def test_replies_stay_plain(server):
    headers = {"content_type": "application/json", "accept_encoding": "gzip"}
    path = "/speedbonbon.v1.GuestService/GetGuestSettings"
    assert request(server, "POST", path, "{}", **headers)[1] == b"{}"


@pytest.mark.parametrize(
    ("data", "headers"),
    [
        (padded(2**17), {}),
        (gzip.compress(padded(2**17)), {"content_encoding": "gzip"}),
        (b'{"x":[%b0]}' % (b"0," * 500), {}),
    ],
    ids=["long", "packed", "many values"],
)
def test_the_work_is_charged_and_not_done_past_the_rate_limit(make_server, data, headers):
    server = make_server(call_burst=8)
    assert call(server, BOARDS, data, server.token("p"), **headers)["today"]
    assert call(server, BOARDS, {}, server.token("p")) == "RATE_LIMITED"
    # If it were read, it would be a bad request.
    assert call(server, BOARDS, b"x" + data[1:], server.token("p"), **headers) == "RATE_LIMITED"


def test_json_has_a_limit_of_values(server):
    assert call(server, BOARDS, {"x": [0] * 32_767}, server.token("p"))["today"]
    assert call(server, BOARDS, {"x": [0] * 32_768}, server.token("q")) == "BAD_REQUEST"


def test_small_json_passes_large_json_and_players_take_turns(server, monkeypatch):
    from_json, release, sizes = unpacking._from_json, threading.Event(), []

    def held_up(request_type, data):
        if len(data) > 100:
            release.wait(30)
            sizes.append(len(data))
        return from_json(request_type, data)

    monkeypatch.setattr(unpacking, "_from_json", held_up)
    with ThreadPoolExecutor(4) as pool:
        for count, player in enumerate("aaab", 1):
            pool.submit(call, server, BOARDS, padded(1000 * ord(player)), server.token(player))
            eventually(
                lambda n=count: (
                    server.metric("speedbonbon_queue_depth", queue="requests to unpack") == n
                )
            )
        assert call(server, BOARDS, {}, server.token("a"))["today"]
        assert not sizes
        release.set()
    assert [chr(size // 1000) for size in sizes] == list("abaa")


@pytest.mark.parametrize("compression", [grpc.Compression.Gzip, grpc.Compression.Deflate])
def test_grpc_limits_and_charges_what_is_unpacked(make_server, compression):
    server = make_server(call_burst=100)
    metadata = [("authorization", f"Bearer {server.token('p')}")]
    with grpc.insecure_channel(server.address, compression=compression) as channel:
        verify = channel.unary_unary(VERIFY)
        with pytest.raises(grpc.RpcError, match="larger than max"):
            verify(verify_request(6 * 2**20), metadata=metadata)
        assert verify(verify_request(2**20), metadata=metadata)
        with pytest.raises(grpc.RpcError, match="rate limit"):
            verify(verify_request(2**20), metadata=metadata)
