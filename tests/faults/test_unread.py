import contextlib

import pytest

from speedbonbon.engine import Mode
from speedbonbon.service.cli.child_server import ChildServer
from speedbonbon.service.client import CallError, Client
from speedbonbon.v1.replay_pb2 import GetReplayRequest
from tests.faults import raw
from tests.faults.crowd import eventually
from tests.service.harness import metric

GET_REPLAY = "/speedbonbon.v1.ReplayService/GetReplay"


def is_refused(client):
    try:
        client.list_boards()
    except CallError as error:
        return "bytes of replies" in error.message
    return False


@pytest.mark.parametrize("port", raw.CALLS)
def test_replies_that_a_player_does_not_read_are_bounded(tmp_path, port):
    with ChildServer(tmp_path) as server, server.client("other") as other:
        token = server.token("p")
        with Client(server.grpc, token, retry_seconds=0) as client:
            run = client.start_run(Mode.ENDLESS)
            client.submit_run(run.run_id, bytes(2 * 2**20))
            request = GetReplayRequest(run_id=run.run_id).SerializeToString()
            with contextlib.ExitStack() as links:
                for _ in range(40):
                    link = links.enter_context(raw.connect(getattr(server, port)))
                    call = raw.CALLS[port](link, GET_REPLAY, token, len(request))
                    call.send(request)
                    # The system's buffers take a first reply, so ask again without reading it.
                    for _ in range(2 if port == "http" else 0):
                        raw.HttpCall(link, GET_REPLAY, token, len(request)).send(request)
                eventually(lambda: is_refused(client))
                assert (
                    metric(server.admin, "speedbonbon_rpcs_total", method="GetReplay", code="OK")
                    < 100
                )
                assert other.get_replay(run.run_id).log == bytes(2 * 2**20)
            eventually(lambda: not is_refused(client))
