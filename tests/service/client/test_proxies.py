"""A proxy in the environment is for other machines."""

import json
import os
import re
import socketserver
import subprocess
import sys
import threading
from pathlib import Path

import grpc
import pytest

from speedbonbon.service.client.connection import _is_on_this_machine
from speedbonbon.v1 import guest_pb2, guest_pb2_grpc
from tests.service.harness import command

VARIABLES = ("grpc_proxy", "https_proxy", "http_proxy")


@pytest.fixture
def proxy(monkeypatch):
    """It notes each request's first line, and refuses it."""

    class Refuse(socketserver.StreamRequestHandler):
        def handle(self):
            mock.requests.append(self.rfile.readline().decode())
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socketserver.TCPServer(("127.0.0.1", 0), Refuse) as mock:
        mock.requests, mock.url = [], f"http://127.0.0.1:{mock.server_address[1]}"
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        yield mock
        mock.shutdown()


@pytest.mark.parametrize("variable", VARIABLES)
def test_calls_to_loopback_go_straight_there(server, proxy, monkeypatch, variable):
    monkeypatch.setenv(variable, proxy.url)
    assert server.client().list_boards().boards
    token = server.token("moderator", "moderator")
    command("review", "queue", "--server", f"ipv4:{server.address}", "--token", token)
    assert proxy.requests == []

    # A channel with gRPC's defaults does end up at the proxy.
    with grpc.insecure_channel(server.address) as channel, pytest.raises(grpc.RpcError):
        guest_pb2_grpc.GuestServiceStub(channel).GetGuestSettings(
            guest_pb2.GetGuestSettingsRequest()
        )
    assert proxy.requests[0].startswith(f"CONNECT {server.address} ")


def test_so_does_the_images_health_check(server, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", proxy.url)
    dockerfile = (Path(__file__).parents[3] / "deploy/Dockerfile").read_text()
    _, flag, program = json.loads(re.search(r"HEALTHCHECK .*\n +CMD (.*)", dockerfile)[1])
    program, count = re.subn(r"127\.0\.0\.1:\d+", server.admin, program)
    assert count == 1
    subprocess.run([sys.executable, flag, program], check=True)
    assert proxy.requests == []


def test_only_this_machine_is_spared_the_proxy():
    here = "localhost:1 LOCALHOST. a.localhost:1 127.8.0.1:1 [::1]:1 0.0.0.0:1 [::]:1 ::1"
    here += " [::ffff:127.0.0.1]:1 dns:///localhost:1 dns:localhost:1 ipv6:[::1]:1"
    elsewhere = "game.example:1 192.0.2.1:1 [2001:db8::1]:1 localhost.example:1 notlocalhost:1"
    elsewhere += " 127.0.0.1.example:1 dns://127.0.0.1/game.example:1 [oops"
    assert list(filter(_is_on_this_machine, f"{here} {elsewhere}".split())) == here.split()
