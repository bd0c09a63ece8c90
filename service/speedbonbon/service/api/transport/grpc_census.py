"""Keeps the door of the gRPC port.

gRPC can refuse connections past a number, but neither lists them nor closes a chosen one. So they
are looked for among the process's open files.
"""

import contextlib
import os
import socket
import threading
import time
from collections.abc import Callable, Collection, Iterator
from functools import partial

import structlog

from speedbonbon.service.api.transport.doors import Door, Link, Peer, link_of, peer_of, shut

_PAUSE_S = 0.1

log = structlog.get_logger()


class Census:
    def __init__(self, door: Door, port: int, others: Callable[[], Collection[int]]) -> None:
        """`others` gives the files that are known to be something else."""
        self._door = door
        self._port = port
        self._others = others
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._repeat, name="census", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _repeat(self) -> None:
        pause_s = _PAUSE_S
        while not self._stopping.wait(pause_s):
            began_s = time.thread_time()
            try:
                has_dropped = self._take()
            except OSError as error:
                log.warning("cannot count gRPC's connections", cause=str(error))
                pause_s = 60
            else:
                # It takes at most 1% of a core, and 10% while there are connections to drop.
                rest = 10 if has_dropped else 100
                pause_s = max(_PAUSE_S, rest * (time.thread_time() - began_s))

    def _take(self) -> bool:
        names = os.listdir("/dev/fd")  # noqa: PTH208
        if len(names) < self._door.most:
            return False
        files = set(map(int, names)).difference(self._others())
        if len(files) < self._door.most:
            return False
        links = list(self._links(files))
        return len(links) >= self._door.most and self._door.make_room(links)

    def _links(self, files: Collection[int]) -> Iterator[Link]:
        for file in files:
            # Most errors say that it is no connection, or none any more.
            with contextlib.suppress(OSError), _borrowed(file) as connection:
                if peer := self._peer(connection):
                    yield link_of(connection, peer, partial(self._hang_up, file, peer))

    def _peer(self, connection: socket.socket) -> Peer | None:
        is_ip = connection.family in (socket.AF_INET, socket.AF_INET6)
        is_ours = is_ip and connection.getsockname()[1] == self._port
        return peer_of(connection.getpeername()) if is_ours else None

    def _hang_up(self, file: int, peer: Peer) -> None:
        # gRPC may close the file at any moment, and its number be given out again. A copy stays
        # what it is. Only a socket is copied: closing a copy of the database would unlock it.
        with contextlib.suppress(OSError), _borrowed(file):
            copy = os.dup(file)
            try:
                with _borrowed(copy) as connection:
                    if self._peer(connection) == peer:
                        shut(connection)
            finally:
                os.close(copy)


@contextlib.contextmanager
def _borrowed(file: int) -> Iterator[socket.socket]:
    """Raises `OSError` for a file that is no socket."""
    connection = socket.socket(fileno=file)
    try:
        yield connection
    finally:
        connection.detach()
