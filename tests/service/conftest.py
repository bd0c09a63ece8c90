from contextlib import closing

import pytest

from tests.postgres import move_with
from tests.service.harness import Server
from tests.service.store.postgres.cluster import Cluster


def pytest_generate_tests(metafunc):
    """The contract: a module with this mark runs on both ledgers."""
    if metafunc.definition.get_closest_marker("contract") and "ledger" in metafunc.fixturenames:
        metafunc.parametrize("ledger", ["embedded", "postgres"])


@pytest.fixture
def ledger():
    return "embedded"


@pytest.fixture
def make_server(request, tmp_path, ledger):
    servers = []

    def make(**settings):
        servers.append(server := Server(tmp_path / f"data-{len(servers)}", **settings))
        if ledger == "postgres":
            server.settings["ledger"] = request.getfixturevalue("postgres").new_database()
            move_with(server.settings["ledger"], server.clock)
        return server.start()

    yield make
    for server in servers:
        server.stop()


@pytest.fixture
def server(make_server):
    return make_server()


@pytest.fixture
def cluster(postgres, tmp_path):
    with closing(Cluster(postgres.new_database(), tmp_path)) as cluster:
        yield cluster
