"""Threads for work that must not block the event loop, behind a bounded queue."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from speedbonbon.service.base.errors import overloaded
from speedbonbon.service.base.metrics import Metrics

T = TypeVar("T")


class Workers:
    def __init__(self, name: str, metrics: Metrics, *, threads: int, limit: int) -> None:
        self._name = name
        self._limit = limit
        self._depth = 0
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=name)
        metrics.queue_depth.labels(name).set_function(lambda: self._depth)

    async def run(self, work: Callable[[], T]) -> T:
        if self._depth >= self._limit:
            raise overloaded(self._name, self._limit)
        self._depth += 1
        job = asyncio.get_running_loop().run_in_executor(self._pool, work)
        job.add_done_callback(self._finished)
        # The job keeps its place when its caller hangs up, because it still holds its memory.
        return await asyncio.shield(job)

    def _finished(self, job: "asyncio.Future[T]") -> None:
        self._depth -= 1
        if not job.cancelled():
            job.exception()  # Nobody may be left to read it.

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
