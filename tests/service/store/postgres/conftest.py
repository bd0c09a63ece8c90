from contextlib import closing

import pytest

from tests.service.store.postgres.cluster import Cluster


@pytest.fixture
def cluster(postgres, tmp_path):
    with closing(Cluster(postgres.new_database(), tmp_path)) as cluster:
        yield cluster
