"""How many connections a port holds, and which of them give way when it is full.

Each connection is an open file, and the store and the archive need some too.
"""

import contextlib
import math
import resource
import socket
import struct
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

import structlog

from speedbonbon.service.base.addresses import Address, address_in, visitor_at
from speedbonbon.service.base.config import split_address
from speedbonbon.service.base.metrics import Metrics

_WANTED_FILES = 65_536
_RESERVED_FILES = 256
_IDLE_MS = 10_000
_NEWCOMERS = 8
_FULL_FOR_S = 60
# Linux's `tcp_info` up to `tcpi_last_data_recv` and `tcpi_bytes_received`.
_TCP_INFO = struct.Struct("52xI72xQ")

log = structlog.get_logger()

Peer = tuple[Address, int]


def raise_file_limit() -> None:
    """Not to the hard limit, which may be millions: each connection takes memory too."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_FILES if hard == resource.RLIM_INFINITY else min(hard, _WANTED_FILES)
    if 0 <= soft < wanted:
        with contextlib.suppress(ValueError, OSError):  # macOS may allow less than it says.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def connections_per_port() -> int:
    """Less than half for each of the two, because gRPC may take a quarter more for a moment."""
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    files = _WANTED_FILES if files == resource.RLIM_INFINITY else files
    return (files - min(_RESERVED_FILES, files // 2)) * 4 // 9


def listen_on(address: str) -> socket.socket:
    """`[::]` takes IPv4 too, as it does for gRPC."""
    host, port = split_address(address)
    is_ipv6 = ":" in host
    return socket.create_server(
        (host.strip("[]"), port),
        family=socket.AF_INET6 if is_ipv6 else socket.AF_INET,
        dualstack_ipv6=is_ipv6 and socket.has_dualstack_ipv6(),
        backlog=2048,
    )


class Link(NamedTuple):
    """A connection, as it is now."""

    peer: Peer
    has_spoken: bool
    silent_ms: int
    hang_up: Callable[[], None]


def link_of(connection: socket.socket, peer: Peer, hang_up: Callable[[], None]) -> Link:
    silent_ms, received = 0, 1
    if sys.platform == "linux":
        info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size)
        silent_ms, received = _TCP_INFO.unpack(info.ljust(_TCP_INFO.size, b"\1"))
    return Link(peer, received > 0, silent_ms, hang_up)


def peer_of(name: tuple[str, int]) -> Peer:
    return address_in(name[0]), name[1]


def shut(connection: socket.socket) -> None:
    """Its owner sees the end, and closes it."""
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class Door:
    def __init__(
        self,
        port: str,
        most: int,
        metrics: Metrics,
        answering: Callable[[], Collection[Peer]] = set,
    ) -> None:
        self.most = most
        self._port = port
        self._answering = answering
        self._share = min(8, 1 + most // 64)
        self._full_until_s = -math.inf
        self._logged_until_s = -math.inf
        self.dropped = metrics.connections_dropped.labels(port)
        metrics.port_full.labels(port).set_function(lambda: time.monotonic() < self._full_until_s)

    def make_room(self, links: Collection[Link]) -> bool:
        """Free an eighth of a full port, as far as that costs nobody more than a reconnect."""
        now_s = time.monotonic()
        self._full_until_s = now_s + _FULL_FOR_S
        if now_s >= self._logged_until_s:
            self._logged_until_s = self._full_until_s
            log.warning("port full", port=self._port, limit=self.most)
        leaving = self._choose(links, len(links) - self.most * 7 // 8)
        for link in leaving:
            link.hang_up()
        self.dropped.inc(len(leaving))
        return bool(leaving)

    def _choose(self, links: Collection[Link], count: int) -> list[Link]:
        visitors = {link.peer: visitor_at(link.peer[0]) for link in links}
        held = Counter(visitors[link.peer] for link in links)
        kept = set(self._answering())
        ordered = sorted(links, key=lambda link: (link.has_spoken, -link.silent_ms))
        # The newest have had no time to speak.
        mute = deque((link for link in ordered if not link.has_spoken), maxlen=_NEWCOMERS)
        kept.update(link.peer for link in mute if link.silent_ms < _IDLE_MS)
        # A connection weighs as many as its visitor has left when its turn comes.
        weighed = []
        for link in ordered:
            visitor = visitors[link.peer]
            if link.peer not in kept and (held[visitor] > self._share or link.silent_ms > _IDLE_MS):
                weighed.append((held[visitor], link))
                held[visitor] -= 1
        weighed.sort(key=lambda pair: -pair[0])
        return [link for _, link in weighed[:count]]


class Doorkeeper:
    """For a port that accepts its connections itself."""

    def __init__(self, door: Door) -> None:
        self._door = door
        self.inside: dict[socket.socket, tuple[Peer, Callable[[], None]]] = {}
        self._hopeless_until_s = -math.inf

    def admit(
        self, connection: socket.socket, name: tuple[str, int], hang_up: Callable[[], None]
    ) -> bool:
        if len(self.inside) >= self._door.most and not self._make_room():
            self._door.dropped.inc()
            return False
        self.inside[connection] = peer_of(name), hang_up
        return True

    def forget(self, connection: socket.socket) -> None:
        self.inside.pop(connection, None)

    def _make_room(self) -> bool:
        began_s, links = time.monotonic(), []
        if began_s < self._hopeless_until_s:
            return False
        for connection, (peer, hang_up) in self.inside.copy().items():
            with contextlib.suppress(OSError):
                links.append(link_of(connection, peer, partial(self._drop, connection, hang_up)))
        self._door.make_room(links)
        if len(self.inside) > self._door.most * 15 // 16:
            # Looking again for each newcomer would leave no time for those inside.
            self._hopeless_until_s = began_s + 20 * (time.monotonic() - began_s)
        return len(self.inside) < self._door.most

    def _drop(self, connection: socket.socket, hang_up: Callable[[], None]) -> None:
        self.forget(connection)
        hang_up()
