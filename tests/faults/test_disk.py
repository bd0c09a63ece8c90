import contextlib
import os
import resource
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from speedbonbon.engine import Mode
from speedbonbon.service.cli.child_server import ChildServer
from tests.faults.crowd import Crowd, eventually, is_ready
from tests.service.harness import http_get, metric
from tests.tools import require


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", tmp_path]
    is_mounted = os.geteuid() == 0 and subprocess.run(mount, check=False).returncode == 0
    require(is_mounted, "root, to mount a small disk")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_and_then_space_again(small_disk):
    with ChildServer(small_disk) as server:
        with Crowd(server) as crowd:
            for _ in range(2):
                crowd.wait_for_more()
                with contextlib.suppress(OSError), (small_disk / "ballast").open("wb", 0) as file:
                    while is_ready(server):
                        with contextlib.suppress(OSError):
                            file.write(bytes(2**20))
                eventually(lambda: not is_ready(server))
                assert http_get(f"http://{server.admin}/healthz")[0] == 200
                (small_disk / "ballast").unlink()
                eventually(lambda: is_ready(server))
            crowd.wait_for_more()
        crowd.check(server)
        assert metric(server.admin, "speedbonbon_store_failures_total") >= 2
    with ChildServer(small_disk) as server:
        crowd.check(server)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux, to limit a file's size")
def test_a_failed_checkpoint_invalidates_the_connection_and_the_service_reopens_it(tmp_path):
    def limit_files(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def store_junk():
        for number in range(24):
            with server.client(f"junk-{number}") as client:
                client.submit_run(client.start_run(Mode.PRACTICE).run_id, os.urandom(2**21))

    with ChildServer(tmp_path) as server:
        with Crowd(server) as crowd, ThreadPoolExecutor() as pool:
            # The write-ahead log fits until its checkpoint at 16 MiB, but the database cannot grow.
            limit_files(24 * 2**20)
            junk = pool.submit(store_junk)
            eventually(lambda: "has been invalidated" in server.log_file.read_text())
            limit_files(resource.RLIM_INFINITY)
            junk.result()
            crowd.wait_for_more()
        assert "store recovered" in server.log_file.read_text()
        crowd.check(server)
        with server.client("junk-23") as client:
            assert len(list(client.list_runs())) == 1
