"""A real PostgreSQL and PgBouncer of the tests' own, on loopback."""

import contextlib
import itertools
import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

from speedbonbon.service.store.postgres import link, session
from tests.faults.crowd import eventually
from tests.service.harness import wait_for
from tests.tools import require, require_programs

_USER = "nobody" if os.geteuid() == 0 else None
_connections = {}


def find_programs():
    on_path = shutil.which("initdb")
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return Path(on_path or debian[-1]).resolve().parent if on_path or debian else None


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def unprivileged(*command):
    """PostgreSQL and PgBouncer refuse to run as root."""
    # `user=` would take a full fork, in which gRPC's handlers can crash the child.
    return ["setpriv", f"--reuid={_USER}", *command] if _USER else command


def at_port(url, port):
    return re.sub(r":\d+/", f":{port}/", url)


class Postgres:
    def __init__(self, standby_of=None):
        self._programs = find_programs()
        require(self._programs is not None, "a PostgreSQL server (initdb)")
        self._primary = standby_of
        self._numbers = itertools.count()

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="speedbonbon-postgres-"))
        if _USER:
            shutil.chown(self.folder, _USER)
        self.port = free_port()
        if self._primary:
            source = f"--dbname={self._primary.url()}"
            self._run("pg_basebackup", "--no-sync", "-R", "--checkpoint=fast", source)
        else:
            self._run("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        if (self.folder / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k ''"
        if self._primary:
            options += " -c fsync=off"  # No test stops the machine.
        self._run("pg_ctl", "start", "-w", "-l", self.folder / "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def promote(self):
        self._run("pg_ctl", "promote", "-w")

    @property
    def pid(self):
        return int((self.folder / "postmaster.pid").read_text().split()[0])

    def new_database(self, options=""):
        name = f"ledger_{next(self._numbers)}"
        sql(self.url(), f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def url(self, database="postgres"):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def _run(self, program, *arguments):
        command = unprivileged(self._programs / program, "-D", self.folder, *arguments)
        subprocess.run(command, cwd="/", stdout=subprocess.DEVNULL, check=True)


@contextlib.contextmanager
def pgbouncer(postgres, pool_mode="session"):
    """Yields its port."""
    require_programs("pgbouncer")
    port = free_port()
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as file:
        file.write(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=test\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = any\npool_mode = {pool_mode}\n"
        )
        file.flush()
        Path(file.name).chmod(0o644)
        with subprocess.Popen(unprivileged("pgbouncer", "--quiet", file.name)) as process:
            try:
                eventually(lambda: is_listening(port))
                yield port
            finally:
                process.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def sql(url, statement, *parameters):
    with psycopg.connect(url, autocommit=True, client_encoding="UTF8") as connection:
        cursor = connection.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else None


def move_with(url, clock):
    """Make the ledger's clock the test's."""

    async def make_schema():
        async with await session.connect(url) as connection, connection.transaction():
            await link.migrate(connection)

    wait_for(make_schema())
    sql(
        url,
        f"""
        CREATE TABLE public.moved_clock AS SELECT {clock.now().wall_ms}::bigint AS now_ms;
        CREATE OR REPLACE FUNCTION speedbonbon.now_ms() RETURNS bigint LANGUAGE sql
            AS 'SELECT now_ms FROM public.moved_clock'
        """,
    )
    clock.on_move = lambda wall_ms: _kept_open(url).execute(
        "UPDATE public.moved_clock SET now_ms = %s", [wall_ms]
    )


def _kept_open(url):
    """A game moves the clock at every frame, and connecting takes far longer than that."""
    if url not in _connections:
        while _connections:
            _connections.popitem()[1].close()
        _connections[url] = psycopg.connect(
            url, autocommit=True, options="-c synchronous_commit=off"
        )
    return _connections[url]
