"""The server's time, and how far it can be trusted."""

import secrets
import time
from datetime import UTC, datetime
from typing import Protocol

import msgspec

SECOND_MS = 1000
HOUR_MS = 3600 * SECOND_MS
DAY_MS = 24 * HOUR_MS


class Instant(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One reading of both clocks. `steady_ms` compares only within one `boot`."""

    wall_ms: int
    steady_ms: int
    boot: str


class Clock(Protocol):
    def now(self) -> Instant: ...


class SystemClock:
    def __init__(self) -> None:
        self._boot = secrets.token_hex(4)

    def now(self) -> Instant:
        return Instant(time.time_ns() // 1_000_000, time.monotonic_ns() // 1_000_000, self._boot)


def elapsed_ms(start: Instant, end: Instant) -> int:
    """The most time that either clock saw pass, so that a doubt favours the player."""
    by_wall = end.wall_ms - start.wall_ms
    if start.boot != end.boot:
        return by_wall
    return max(by_wall, end.steady_ms - start.steady_ms)


def steady_elapsed_ms(start: Instant, end: Instant) -> int | None:
    """The time that passed by the clock that cannot step, or None across a restart."""
    return end.steady_ms - start.steady_ms if start.boot == end.boot else None


def utc_time(wall_ms: int) -> datetime:
    return datetime.fromtimestamp(wall_ms / 1000, UTC)
