"""CPU a call with 1, 2 and 3 replicas on one PostgreSQL, for whole witnessed runs."""

import asyncio
import contextlib
import itertools
import tempfile
import time
from pathlib import Path

import grpc
import uvloop

from speedbonbon.service.cli.child_server import ChildServer
from speedbonbon.v1 import replay_pb2, run_pb2, run_pb2_grpc
from tests.benchmarks.figures import Figure, Skipped
from tests.benchmarks.load import cpu_us
from tests.faults.crowd import LOGS
from tests.postgres import Postgres, find_programs

_RUNS, _IN_FLIGHT = 2000, 192
_LOGS = [b"", *LOGS]
_CALLS = _RUNS * (len(_LOGS) + 1)


def figures():
    if find_programs() is None:
        yield Skipped("replicas", "needs a PostgreSQL server (initdb)")
        return
    with Postgres() as postgres, tempfile.TemporaryDirectory() as folder:
        alone_us, _, _ = _measure(Path(folder, "single"), postgres, [{}])
        for count in (1, 2, 3):
            data = Path(folder, str(count))
            shared = {
                "ledger": postgres.new_database(),
                "secrets": data,
                "archive": data / "archive",
            }
            servers_us, postgres_us, seconds = _measure(data, postgres, [shared] * count)
            yield Figure(
                f"{count} × replica, CPU a call in all",
                *(servers_us, "a single server", alone_us, "µs"),
                note=f"PostgreSQL {postgres_us:.0f} µs a call, {_CALLS / seconds:,.0f} calls/s",
            )
        data = Path(folder, "following")
        shared = {"ledger": postgres.new_database(), "secrets": data, "archive": data / "archive"}
        following_us, _, _ = _measure(data, postgres, [shared] * 2, only_follower=True)
        work = "a replica that gets no calls, CPU for each call to another"
        yield Figure(work, following_us, "a single server", alone_us, "µs")


def _measure(data, postgres, settings, only_follower=False):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(ChildServer(data / str(number), settings=chosen))
            for number, chosen in enumerate(settings)
        ]
        tokens = [servers[0].token(f"p{number}") for number in range(_RUNS)]

        called, measured = (servers[:1], servers[1:]) if only_follower else (servers, servers)

        def used():
            ours = sum(cpu_us(server.process.pid) for server in measured)
            return ours, sum(map(cpu_us, _family(postgres.pid))), time.perf_counter()

        before = used()
        uvloop.run(_play(called, iter(tokens)))
        ours_us, postgres_us, seconds = (b - a for a, b in zip(before, used(), strict=True))
    return ours_us / _CALLS, postgres_us / _CALLS, seconds


def _family(pid):
    return [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]


async def _play(servers, tokens):
    """A start, three appends and a submit, each to the next replica."""
    channels = [grpc.aio.insecure_channel(server.grpc) for server in servers]
    stubs = itertools.cycle(map(run_pb2_grpc.RunServiceStub, channels))
    start = run_pb2.StartRunRequest(mode=replay_pb2.MODE_ENDLESS, witnessed=True, request_id="r")

    async def player():
        for token in tokens:
            metadata = (("authorization", f"Bearer {token}"),)
            run_id = (await next(stubs).StartRun(start, metadata=metadata)).run_id
            for stored, log in itertools.pairwise(_LOGS):
                size = len(stored)
                append = run_pb2.AppendMovesRequest(run_id=run_id, offset=size, log=log[size:])
                await next(stubs).AppendMoves(append, metadata=metadata)
            await next(stubs).SubmitRun(run_pb2.SubmitRunRequest(run_id=run_id), metadata=metadata)

    await asyncio.gather(*(player() for _ in range(_IN_FLIGHT)))
    for channel in channels:
        await channel.close()
