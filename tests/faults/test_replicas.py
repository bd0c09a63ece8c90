import contextlib
import os
import shutil
from random import Random
from types import SimpleNamespace

import pytest

from speedbonbon.engine import Mode
from speedbonbon.service.access.callers import Role
from speedbonbon.service.cli.child_server import ChildServer
from speedbonbon.v1.run_pb2 import Run
from tests.faults.crowd import Crowd, eventually, fixed_ports, is_ready
from tests.faults.relay import Relay
from tests.faults.test_kills import archived, kill
from tests.postgres import Postgres, at_port, pgbouncer
from tests.service.harness import metric

ROUNDS = int(os.environ.get("KILLS", "3"))


def all_boards(replica):
    with replica.client("reader", Role.READER) as reader:
        names = [board.name for board in reader.list_boards().boards]
        return [list(reader.get_leaderboard(name, page_size=1000).entries) for name in names]


def test_three_replicas_survive_kills_restarts_of_postgres_and_cut_commits(tmp_path):
    random, ports = Random(0), [fixed_ports() for _ in range(3)]
    with contextlib.ExitStack() as stack:
        postgres = stack.enter_context(Postgres())
        to_postgres = stack.enter_context(Relay([postgres.port]))
        url = at_port(postgres.new_database(), to_postgres.port)
        shared = {"ledger": url, "secrets": tmp_path, "archive": tmp_path / "archive"}

        def start(number):
            replica = ChildServer(tmp_path / f"replica-{number}", settings=shared | ports[number])
            stack.callback(replica.stop)
            return replica

        replicas = [replica.wait_until_ready() for replica in list(map(start, range(3)))]
        balancer = stack.enter_context(Relay([int(p["grpc"].split(":")[1]) for p in ports]))
        front = SimpleNamespace(grpc=f"127.0.0.1:{balancer.port}", token=replicas[0].token)

        with Crowd(front, size=9) as crowd:
            # Only a commit carries a player's id.
            to_postgres.cut_reply_if = lambda data: b"player_id" in data and random.random() < 0.03
            for count in range(ROUNDS):
                crowd.wait_for_more(20)
                kill(replicas[number := count % 3])
                crowd.wait_for_more()
                if count % 3 == 1:
                    shutil.rmtree(replicas[number].data)
                replicas[number] = start(number).wait_until_ready()
                if count % 3 == 0:
                    postgres.crash()
                    eventually(lambda: not any(map(is_ready, replicas)))
                    postgres.start()
                    eventually(lambda: all(map(is_ready, replicas)))
            crowd.wait_for_more()

        assert to_postgres.cuts > 0
        for replica in replicas:
            crowd.check(replica)
        assert all_boards(replicas[0]) == all_boards(replicas[1]) == all_boards(replicas[2])
        run_ids = sorted((verdict.run_id,) for verdict in crowd.verdicts.values())
        eventually(lambda: archived(tmp_path) == run_ids)
        print(f"{ROUNDS} kills, {to_postgres.cuts} commits cut, {len(run_ids)} runs")


def leads(replica):
    return metric(replica.admin, "speedbonbon_leader") == 1


@pytest.mark.parametrize("is_pooled", [False, True], ids=["direct", "pgbouncer"])
def test_a_leader_that_is_cut_off_steps_down_before_another_leads(postgres, tmp_path, is_pooled):
    with contextlib.ExitStack() as stack:
        port = stack.enter_context(pgbouncer(postgres)) if is_pooled else postgres.port
        network, url = stack.enter_context(Relay([port])), postgres.new_database()

        def start(name, port):
            settings = {"ledger": at_port(url, port), "secrets": tmp_path}
            return stack.enter_context(ChildServer(tmp_path / name, settings=settings))

        cut, other = start("cut", network.port), start("other", port)
        assert (leads(cut), leads(other)) == (True, False)
        with network.silent():
            eventually(lambda: leads(other))
            assert (leads(cut), is_ready(cut)) == (False, False)
            with other.client("p") as player:
                run = player.start_run(Mode.ENDLESS)
        eventually(lambda: is_ready(cut))
        assert (leads(cut), leads(other)) == (False, True)
        with cut.client("p") as player:
            assert player.get_run(run.run_id).state == Run.OPEN
