"""Bounds the requests that are being received at once, and so the memory that they take.

A request that is not read stays with its sender, because of flow control.
"""

import asyncio
from collections.abc import Awaitable, Callable

from speedbonbon.service.errors import Unavailable, overloaded

Receive = Callable[[], Awaitable[bytes]]

_AT_ONCE = 128
_AT_ONCE_A_CALLER = 8
_MOST_WAITING_A_CALLER = 1024
_SECONDS = 60


class _Lane:
    """One caller's share, so that a slow sender cannot take all the places."""

    def __init__(self) -> None:
        self.places = asyncio.Semaphore(_AT_ONCE_A_CALLER)
        self.users = 0


class Intake:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._lanes: dict[str, _Lane] = {}

    async def receive(self, player_id: str, receive: Receive) -> bytes:
        lane = self._lanes.get(player_id) or self._lanes.setdefault(player_id, _Lane())
        if lane.users >= _MOST_WAITING_A_CALLER:
            raise overloaded("requests of one caller", _MOST_WAITING_A_CALLER)
        lane.users += 1
        try:
            async with asyncio.timeout(_SECONDS), lane.places, self._places:
                return await receive()
        except TimeoutError:
            message = f"The request did not arrive within {_SECONDS} s. Send it again."
            raise Unavailable("REQUEST_TOO_SLOW", message) from None
        finally:
            lane.users -= 1
            if not lane.users:
                del self._lanes[player_id]
