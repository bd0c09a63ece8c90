"""gRPC's own limit: a `grpc.aio` server that parses each request and answers with nothing."""

import grpc
import uvloop

from speedbonbon.v1 import leaderboard_pb2, leaderboard_pb2_grpc, replay_pb2, run_pb2_grpc


class Runs(run_pb2_grpc.RunServiceServicer):
    async def SubmitRun(self, request, context):  # noqa: N802
        return replay_pb2.Verdict()


class Boards(leaderboard_pb2_grpc.LeaderboardServiceServicer):
    async def GetLeaderboard(self, request, context):  # noqa: N802
        return leaderboard_pb2.Leaderboard()


async def main():
    server = grpc.aio.server()
    run_pb2_grpc.add_RunServiceServicer_to_server(Runs(), server)
    leaderboard_pb2_grpc.add_LeaderboardServiceServicer_to_server(Boards(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(f"127.0.0.1:{port}", flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(main())
