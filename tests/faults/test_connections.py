"""More connections than the process may have open files."""

import contextlib
import os
import resource
import sys
import time

import pytest

from speedbonbon.service.access.callers import Role
from speedbonbon.service.cli.child_server import ChildServer
from tests.faults.crowd import Crowd, eventually, is_ready
from tests.faults.raw import CALLS, GrpcCall, HttpCall, connect
from tests.service.harness import http_get, metric

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and 127.0.0.2")

BOARDS = "/speedbonbon.v1.LeaderboardService/ListBoards"
FILES = 1024
MANY = 1200


@pytest.fixture(autouse=True)
def files_for_the_test():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4 * FILES), hard))


@pytest.fixture
def limited(tmp_path, monkeypatch):
    @contextlib.contextmanager
    def start(option):
        python = tmp_path / "python"
        python.write_text(f'#!/bin/sh\nulimit {option} {FILES}\nexec "{sys.executable}" "$@"\n')
        python.chmod(0o700)
        monkeypatch.setattr(sys, "executable", str(python))
        with ChildServer(tmp_path / "data") as server:
            yield server
        assert '"level":"error"' not in server.log_file.read_text()

    return start


@pytest.fixture
def server(limited):
    with limited("-n") as server, contextlib.ExitStack() as links:
        server.connect = lambda port, source="127.0.0.1": links.enter_context(
            connect(getattr(server, port), source)
        )
        yield server


def is_answered(server, port, source):
    with contextlib.suppress(ConnectionError), connect(getattr(server, port), source) as link:
        return CALLS[port](link, BOARDS, server.token("p"), 0).outcome() == "OK"


def open_files(server):
    return len(os.listdir(f"/proc/{server.process.pid}/fd"))  # noqa: PTH208


def test_the_soft_limit_is_raised(limited):
    with limited("-Sn") as server:
        soft, hard = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)
    assert soft == min(hard, 65_536) > FILES


def test_with_all_ports_full_the_store_the_archive_and_the_probes_work(server):
    with Crowd(server, size=2) as crowd:
        crowd.wait_for_more()
        for number in range(MANY):
            for port in ("grpc", "http"):
                server.connect(port, f"127.0.{number // 200 + 1}.{number % 200}")
        for _ in range(200):
            server.connect("admin")
        crowd.wait_for_more()
        flooded_s = time.time()
        for port in CALLS:
            is_answered(server, port, "127.0.0.9")  # Or refused. It raises if it is left waiting.
        assert open_files(server) < FILES - 128
        assert http_get(f"http://{server.admin}/healthz")[0] == 200
        assert is_ready(server)
        for port in ("grpc", "http"):
            eventually(lambda p=port: metric(server.admin, "speedbonbon_port_full", port=p))
    updated = "speedbonbon_archive_updated_timestamp_seconds"
    eventually(lambda: metric(server.admin, updated) > flooded_s)
    assert server.log_file.read_text().count('"event":"port full"') == 3


@pytest.mark.parametrize("port", CALLS)
@pytest.mark.parametrize("kind", ["silent", "idle", "unfinished"])
def test_one_visitors_connections_lock_nobody_out(server, port, kind):
    token = server.token("p")
    earlier = CALLS[port](server.connect(port, "127.0.0.3"), BOARDS, token, 0)
    assert earlier.outcome() == "OK"
    for number in range(MANY):
        with contextlib.suppress(ConnectionError):
            link = server.connect(port, "127.0.0.2")
            if kind != "silent":
                size = 100 * (kind == "unfinished")
                CALLS[port](link, BOARDS, server.token(f"guest {number}"), size)
    eventually(lambda: metric(server.admin, "speedbonbon_connections_dropped_total", port=port))
    # gRPC's connections are counted a moment after they come.
    eventually(lambda: open_files(server) < 400)
    assert is_answered(server, port, "127.0.0.4")
    assert is_answered(server, port, "127.0.0.2")
    later = earlier.again if port == "grpc" else lambda *call: HttpCall(earlier.link, *call)
    assert later(BOARDS, token, 0).outcome() == "OK"


def test_a_silent_feed_outlasts_the_idle_connections_of_its_own_address(server):
    with server.client("reader", Role.READER) as reader:
        feed = reader.watch_changes()
        assert next(feed).caught_up
        for _ in range(MANY):
            with contextlib.suppress(ConnectionError):
                GrpcCall(server.connect("grpc"), BOARDS, "", 0)
        eventually(lambda: open_files(server) < 400)
        assert metric(server.admin, "speedbonbon_feed_watchers") == 1


def test_pages_that_nobody_reads_keep_no_file_open(server):
    before = open_files(server)
    for number in range(100):
        link = server.connect("http", f"127.0.1.{number}")
        link.sendall(b"GET /lib/client/messages.js HTTP/1.1\r\n\r\n" * 8)
    assert is_answered(server, "http", "127.0.0.1")
    assert max(open_files(server) for _ in range(200)) < before + 100 + 32
