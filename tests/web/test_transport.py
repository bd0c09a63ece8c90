import json
import subprocess
import sys
from pathlib import Path

import pytest
from google.rpc import error_details_pb2

from speedbonbon.service.access.auth import issue_token
from speedbonbon.service.access.callers import Role
from tests.service.harness import Server
from tests.tools import require, require_programs

ROOT = Path(__file__).parents[2]


def write_descriptors(path):
    libraries = Path(error_details_pb2.__file__).parents[2]
    files = ["speedbonbon/v1/run.proto", "speedbonbon/v1/leaderboard.proto"]
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}", f"-I{libraries}"]
    output = ["--include_imports", f"--descriptor_set_out={path}"]
    subprocess.run([*protoc, *output, *files, "google/rpc/error_details.proto"], check=True)


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "data").start()
    yield server
    server.stop()


@pytest.mark.parametrize("encoding", ["json", "binary"])
@pytest.mark.parametrize("protocol", ["connect", "grpc-web"])
def test_the_connect_projects_client_can_play(server, tmp_path, protocol, encoding):
    require_programs("node")
    require((ROOT / "web" / "node_modules" / "@connectrpc").is_dir(), "the packages of `npm ci`")
    descriptors = tmp_path / "api.binpb"
    write_descriptors(descriptors)
    key = (server.data / "token.key").read_bytes().strip()
    token = issue_token(
        key, "p", [Role.PLAYER, Role.READER], audience="speedbonbon", expires_s=2**32
    )

    script = ROOT / "web" / "tests" / "connect_web.mjs"
    command = ["node", script, descriptors, f"http://{server.http}", protocol, encoding, token]
    seen = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    assert (seen["pairs"], seen["ranked"], seen["streamed"]) == (2, *[[seen["runId"]]] * 2)
    assert seen["refusals"] == [
        ["Unauthenticated", "TOKEN_MISSING"],
        ["FailedPrecondition", "DAILY_OPEN"],
        ["InvalidArgument", "LOG_TOO_LARGE"],
        ["ResourceExhausted", "REQUEST_TOO_LARGE"],
    ]
    for code in ("OK", "UNAUTHENTICATED", "FAILED_PRECONDITION"):
        assert server.metric("speedbonbon_rpcs_total", method="StartRun", code=code) == 1
