"""Bounds the requests that are being received at once, and so the memory that they take.

A request that is not read stays with its sender, because of flow control.
"""

import asyncio
from collections.abc import Awaitable, Callable

from speedbonbon.service.base.errors import Unavailable, overloaded

Receive = Callable[[], Awaitable[bytes]]

_AT_ONCE = 128
_AT_ONCE_A_CALLER = 8
_MOST_WAITING_A_CALLER = 1024
_SECONDS = 60


class Intake:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._requests_by_caller: dict[str, int] = {}
        self._lanes: dict[str, asyncio.Semaphore] = {}

    async def receive(self, caller: str, receive: Receive) -> bytes:
        others = self._requests_by_caller.get(caller, 0)
        if others >= _MOST_WAITING_A_CALLER:
            raise overloaded("requests of one caller", _MOST_WAITING_A_CALLER)
        self._requests_by_caller[caller] = others + 1
        try:
            async with asyncio.timeout(_SECONDS):
                if not others:  # The usual case.
                    async with self._places:
                        return await receive()
                # A caller's further requests share a few places, so a slow one cannot take all.
                if caller not in self._lanes:
                    self._lanes[caller] = asyncio.Semaphore(_AT_ONCE_A_CALLER - 1)
                async with self._lanes[caller], self._places:
                    return await receive()
        except TimeoutError:
            message = f"The request did not arrive within {_SECONDS} s. Send it again."
            raise Unavailable("REQUEST_TOO_SLOW", message) from None
        finally:
            self._requests_by_caller[caller] -= 1
            if not self._requests_by_caller[caller]:
                del self._requests_by_caller[caller]
                self._lanes.pop(caller, None)
