"""Many simulated players on one server's clock, which moves only when all of them wait."""

import asyncio
import heapq
import itertools

TICK_MS = 50
"""Calls within a tick arrive together, so that the server commits them in one group."""


class Timeline:
    def __init__(self, clock):
        self._clock = clock
        self._sleepers = []
        self._numbers = itertools.count()
        self._awake = 0

    @property
    def now_ms(self):
        return self._clock.now().steady_ms

    async def until(self, at_ms):
        if at_ms <= self.now_ms:
            return
        alarm = asyncio.get_running_loop().create_future()
        heapq.heappush(self._sleepers, (at_ms, next(self._numbers), alarm))
        self._rest()
        await alarm

    async def wait(self, ms):
        await self.until(self.now_ms + ms)

    async def together(self, plays):
        """Run the coroutines side by side, and return their results."""
        self._awake += len(plays)
        return await asyncio.gather(*map(self._to_its_end, plays))

    async def _to_its_end(self, play):
        try:
            return await play
        finally:
            self._rest()

    def _rest(self):
        self._awake -= 1
        if self._awake or not self._sleepers:
            return
        due_ms = int(-(-self._sleepers[0][0] // TICK_MS) * TICK_MS)
        self._clock.advance(due_ms - self.now_ms)
        while self._sleepers and self._sleepers[0][0] <= due_ms:
            self._awake += 1
            heapq.heappop(self._sleepers)[2].set_result(None)
