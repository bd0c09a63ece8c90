"""The work that no call asks for."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from speedbonbon.service.app import App
from speedbonbon.service.clock import DAY_MS
from speedbonbon.service.errors import ServiceError, StartupError
from speedbonbon.service.store import fact_table

_EXPIRIES_AT_ONCE = 128

log = structlog.get_logger()

Chore = Callable[[], Awaitable[None]]


class Housekeeping:
    def __init__(self, app: App) -> None:
        self._app = app
        self._stopping = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []
        self.chores: dict[Chore, float] = {
            app.ledger.tend: 1,
            app.projections.catch_up: 0.1,
            app.projections.save: 5,
            self._expire_runs: 0.2,
            self._drop_rejected_logs: 3600,
            self._reload_keys: 10,
        }
        """Each with the seconds between its turns."""

    def start(self) -> None:
        self._tasks = [asyncio.create_task(self._repeat(*job)) for job in self.chores.items()]

    async def stop(self) -> None:
        """Let each chore finish the turn that it is in."""
        self._stopping.set()
        await asyncio.gather(*self._tasks)

    async def _repeat(self, chore: Chore, seconds: float) -> None:
        while not self._stopping.is_set():
            pause = seconds
            try:
                await chore()
            except ServiceError:
                pause = 1  # The store has logged the cause, and `tend` is recovering it.
            except Exception:
                log.exception("chore failed", chore=chore.__name__)
                pause = max(seconds, 10)
            try:
                await asyncio.wait_for(self._stopping.wait(), pause)
            except TimeoutError:
                continue

    async def _expire_runs(self) -> None:
        due = self._app.ledger.due_runs(_EXPIRIES_AT_ONCE)
        await asyncio.gather(*map(self._app.runs.close_expired, due))

    async def _drop_rejected_logs(self) -> None:
        app = self._app
        until_ms = app.ledger.now().wall_ms - app.settings.rejected_log_days * DAY_MS
        await app.projections.catch_up()
        await app.projections.save()
        await app.database.write(lambda db: fact_table.drop_rejected_logs(db, until_ms))

    async def _reload_keys(self) -> None:
        try:
            self._app.authenticator.reload_keys()
        except StartupError as error:
            log.error("keys not reloaded", cause=str(error))
