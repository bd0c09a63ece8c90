"""A real PostgreSQL of the tests' own, on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

from speedbonbon.service.store.postgres import link
from tests.service.harness import wait_for
from tests.tools import require

_connections = {}


def find_programs():
    on_path = shutil.which("initdb")
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return Path(on_path or debian[-1]).parent if on_path or debian else None


class Postgres:
    def __init__(self):
        self._programs = find_programs()
        require(self._programs is not None, "a PostgreSQL server (initdb)")
        self._numbers = itertools.count()

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="speedbonbon-postgres-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self._user:
            shutil.chown(self.folder, self._user)
        with socket.socket() as listener:
            listener.bind(("127.0.0.1", 0))
            self.port = listener.getsockname()[1]
        self._run("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k ''"
        self._run("pg_ctl", "start", "-w", "-l", self.folder / "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    @property
    def pid(self):
        return int((self.folder / "postmaster.pid").read_text().split()[0])

    def new_database(self):
        name = f"ledger_{next(self._numbers)}"
        sql(self._url("postgres"), f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, database):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self.folder, *arguments]
        if self._user:
            # `user=` would take a full fork, in which gRPC's handlers can crash the child.
            command = ["setpriv", f"--reuid={self._user}", *command]
        subprocess.run(command, cwd="/", stdout=subprocess.DEVNULL, check=True)


def sql(url, statement, *parameters):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else None


def move_with(url, clock):
    """Make the ledger's clock the test's."""

    async def make_schema():
        async with await link.connect(url) as connection, connection.transaction():
            await link.migrate(connection)

    wait_for(make_schema())
    sql(
        url,
        f"""
        CREATE TABLE moved_clock AS SELECT {clock.now().wall_ms}::bigint AS now_ms;
        CREATE OR REPLACE FUNCTION speedbonbon.now_ms() RETURNS bigint LANGUAGE sql
            AS 'SELECT now_ms FROM moved_clock'
        """,
    )
    clock.on_move = lambda wall_ms: _kept_open(url).execute(
        "UPDATE moved_clock SET now_ms = %s", [wall_ms]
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
