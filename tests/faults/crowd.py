"""Players who keep playing through any fault, and remember what the server acknowledged."""

import itertools
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from speedbonbon.engine import Mode, Placement, Rotation
from speedbonbon.replays.log import Lock, LogKind, encode
from speedbonbon.service.access.callers import Role
from speedbonbon.service.client import Client
from speedbonbon.v1.replay_pb2 import Verdict
from tests.service.harness import ENDLESS, http_get, metric

# Apart from each other and within the clock's allowance, so they are legal for any seed, at once.
_LOCKS = [Lock(300 * column, Placement(column, Rotation.ABOVE)) for column in (0, 2, 4)]
LOGS = [encode(LogKind.PLACEMENT, _LOCKS[:count]) for count in (1, 2, 3)]


def fixed_ports():
    """Settings with which a restarted server is found again."""
    with socket.socket() as grpc, socket.socket() as admin:
        for listener in (grpc, admin):
            listener.bind(("127.0.0.1", 0))
        return {
            "grpc": f"127.0.0.1:{grpc.getsockname()[1]}",
            "admin": f"127.0.0.1:{admin.getsockname()[1]}",
        }


def eventually(condition):
    """The limit only keeps a failure from hanging."""
    give_up_at = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < give_up_at, "it never came true"
        time.sleep(0.05)


def is_ready(server):
    return http_get(f"http://{server.admin}/readyz")[0] == 200


class Crowd:
    def __init__(self, server, size=6):
        self.verdicts = {}
        self._server, self._size = server, size
        self._numbers = itertools.count()
        self._done = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(self._size)
        self._games = [self._pool.submit(self._keep_playing) for _ in range(self._size)]
        return self

    def __exit__(self, *_):
        self._done.set()
        self._pool.shutdown()
        for game in self._games:
            game.result()

    def wait_for_more(self, count=10):
        target = len(self.verdicts) + count
        eventually(lambda: len(self.verdicts) >= target or any(g.done() for g in self._games))

    def _keep_playing(self):
        player = None
        with Client(
            self._server.grpc, lambda: self._server.token(player), retry_seconds=90
        ) as client:
            while not self._done.is_set():
                number = next(self._numbers)
                player = f"p{number}"
                run = client.start_run([Mode.ENDLESS, Mode.DAILY][number % 2], witnessed=True)
                assert run.eligible
                # A lost start or append makes the next call fail, and with it the test.
                for stored, log in itertools.pairwise([b"", *LOGS]):
                    reply = client.append_moves(run.run_id, len(stored), log[len(stored) :])
                    assert reply.committed_size == len(log)
                self.verdicts[player] = client.submit_run(run.run_id, b"")

    def check(self, server):
        """Each acknowledged run is there exactly once: as a run, in the feed and on a board."""
        run_ids = sorted(verdict.run_id for verdict in self.verdicts.values())
        assert {(v.status, v.result.pairs) for v in self.verdicts.values()} == {
            (Verdict.VERIFIED, 3)
        }
        with server.client("reader", Role.READER) as reader:
            fed, boards = [], {ENDLESS}
            for batch in reader.watch_changes():
                fed += [change for change in batch.changes if change.player_id in self.verdicts]
                if batch.caught_up:
                    break
            assert sorted(change.run_id for change in fed) == run_ids
            assert all(change.result == self.verdicts[change.player_id].result for change in fed)
            boards |= {e.board for c in fed for e in c.entries if e.board.endswith(".score")}
            assert sum(reader.get_leaderboard(board).total_size for board in boards) == len(run_ids)
        assert metric(server.admin, "speedbonbon_open_runs") == 0, "a start was doubled"
