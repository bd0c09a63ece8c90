import pytest

from tests.service.harness import Server


@pytest.fixture
def make_server(tmp_path):
    servers = []

    def make(**settings):
        servers.append(Server(tmp_path / f"data-{len(servers)}", **settings))
        return servers[-1].start()

    yield make
    for server in servers:
        server.stop()


@pytest.fixture
def server(make_server):
    return make_server()
