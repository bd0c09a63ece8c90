import pytest

from speedbonbon.service.base.errors import Unavailable
from speedbonbon.service.store.postgres.link import Link
from tests.faults.relay import Relay
from tests.postgres import at_port
from tests.service.harness import wait_for


def test_a_query_ends_although_neither_it_nor_its_cancel_is_answered(postgres):
    with Relay([postgres.port]) as network:
        silences = []
        link = Link(at_port(postgres.url(), network.port), lambda: silences.append(1), limit_s=1)
        assert wait_for(link.query("SELECT 1")) == [(1,)]
        with network.silent(), pytest.raises(Unavailable):
            wait_for(link.query("SELECT 2"))
        assert silences
        assert wait_for(link.query("SELECT 3")) == [(3,)]
        wait_for(link.close())
