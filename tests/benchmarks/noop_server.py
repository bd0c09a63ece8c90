"""gRPC's own limit: a `grpc.aio` server that parses each request and answers with nothing.

Given a database's path, `SubmitRun` first commits one row to it, off the event loop.
"""

import asyncio
import sys
import uuid

import duckdb
import grpc
import uvloop

from speedbonbon.v1 import leaderboard_pb2, leaderboard_pb2_grpc, replay_pb2, run_pb2_grpc


class OneRowStore:
    """A new table of two columns."""

    def __init__(self, path):
        self.db = duckdb.connect(path)
        self.db.execute("CREATE OR REPLACE TABLE runs (id VARCHAR PRIMARY KEY, log BLOB)")

    def commit(self, log):
        self.db.execute("INSERT INTO runs VALUES (?, ?)", (str(uuid.uuid4()), log))


class Runs(run_pb2_grpc.RunServiceServicer):
    def __init__(self, store):
        self._store = store

    async def SubmitRun(self, request, context):  # noqa: N802
        if self._store:
            await asyncio.to_thread(self._store.commit, request.log)
        return replay_pb2.Verdict()


class Boards(leaderboard_pb2_grpc.LeaderboardServiceServicer):
    async def GetLeaderboard(self, request, context):  # noqa: N802
        return leaderboard_pb2.Leaderboard()


async def main():
    server = grpc.aio.server()
    store = OneRowStore(sys.argv[1]) if sys.argv[1:] else None
    run_pb2_grpc.add_RunServiceServicer_to_server(Runs(store), server)
    leaderboard_pb2_grpc.add_LeaderboardServiceServicer_to_server(Boards(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(f"127.0.0.1:{port}", flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(main())
