"""Dailies that share a fingerprint are judged one after the other, so the second sees the first."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Collection


class FingerprintLocks:
    def __init__(self) -> None:
        self._taken: dict[int, asyncio.Event] = {}

    @contextlib.asynccontextmanager
    async def holding(self, fingerprints: Collection[int]) -> AsyncIterator[None]:
        while other := next((self._taken[b] for b in fingerprints if b in self._taken), None):
            await other.wait()
        done = asyncio.Event()
        self._taken |= dict.fromkeys(fingerprints, done)
        try:
            yield
        finally:
            for fingerprint in fingerprints:
                del self._taken[fingerprint]
            done.set()
