"""Keeps one player from taking more than a share of the server's time."""

import asyncio
import contextlib
import time
import types
from collections.abc import AsyncIterator, Callable, Coroutine, Generator, Iterator
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from speedbonbon.service.base.errors import overloaded

T = TypeVar("T")

_SHARE = 0.1
_FEWEST_SWEPT = 1024


class Call(NamedTuple):
    player_id: str | None
    """None for the operator's own services and staff, who are not paced."""
    is_query: bool


_CHORE = Call(None, is_query=True)
CURRENT_CALL: ContextVar[Call] = ContextVar("call", default=_CHORE)
"""Whose work this task does."""


class Lane:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.waiting = 0
        self.rested_s = 0.0

    @contextlib.contextmanager
    def charging(self) -> Iterator[None]:
        """Processor time only, so that a player does not pay for waiting behind others."""
        began = time.thread_time()
        try:
            yield
        finally:
            used_s = time.thread_time() - began
            self.rested_s = max(self.rested_s, time.monotonic() - used_s) + used_s / _SHARE

    @types.coroutine
    def charged(self, work: Coroutine[Any, Any, T]) -> Generator[Any, Any, T]:
        """Await it, and charge each of its turns on the event loop."""
        resume: Callable[[Any], Any] = work.send
        given: Any = None
        while True:
            try:
                with self.charging():
                    awaited = resume(given)
            except StopIteration as done:
                result: T = done.value
                return result
            try:
                resume, given = work.send, (yield awaited)
            except BaseException as error:
                resume, given = work.throw, error


class Pacing:
    """A player's jobs go one at a time. Past `burst_s` of work, each is followed by a rest."""

    def __init__(self, name: str, *, burst_s: float, most_waiting: int) -> None:
        self._name = f"{name} of one player"
        self._credit_s = burst_s / _SHARE
        self._most_waiting = most_waiting
        self._lanes: dict[str, Lane] = {}
        self._sweep_at = _FEWEST_SWEPT

    @contextlib.asynccontextmanager
    async def turn(self, player_id: str) -> AsyncIterator[Lane]:
        lane = self._lanes.get(player_id) or self._new_lane(player_id)
        if lane.waiting >= self._most_waiting:
            raise overloaded(self._name, self._most_waiting)
        lane.waiting += 1
        try:
            async with lane.lock:
                if (rest_s := lane.rested_s - self._credit_s - time.monotonic()) > 0:
                    await asyncio.sleep(rest_s)
                yield lane
        finally:
            lane.waiting -= 1

    def _new_lane(self, player_id: str) -> Lane:
        if len(self._lanes) >= self._sweep_at:
            now_s = time.monotonic()
            self._lanes = {
                id_: lane
                for id_, lane in self._lanes.items()
                if lane.waiting or lane.rested_s > now_s
            }
            self._sweep_at = max(_FEWEST_SWEPT, 2 * len(self._lanes))
        lane = self._lanes[player_id] = Lane()
        return lane
