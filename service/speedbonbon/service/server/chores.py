"""The work that no call asks for."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable

import structlog

from speedbonbon.replays.verifier import FALLBACK_CAUSE
from speedbonbon.service.base.clock import DAY_MS
from speedbonbon.service.base.days import ONE_DAY
from speedbonbon.service.base.errors import ServiceError, StartupError
from speedbonbon.service.server.app import App
from speedbonbon.service.store.backups import backups_in
from speedbonbon.service.store.schema import read_meta, write_meta

_EXPIRIES_AT_ONCE = 128
_QUICKLY_REWRITTEN_BYTES = 128 * 2**20

log = structlog.get_logger()

Chore = Callable[[], Awaitable[object]]


class Housekeeping:
    def __init__(self, app: App) -> None:
        self._app = app
        self._stopping = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []
        self.chores: dict[Chore, float] = {
            app.ledger.keep_alive: 1,
            app.projections.current: 0.1,
            app.projections.save: 5,
            app.archiver.catch_up: 10,
            self._expire_runs: 0.2,
            self._drop_old_data: 3600,
            self._rewrite_after_erasure: 60,
            self._look_at_the_disk: 10,
            self._make_up_screening: 3600,
            self._reload_keys: 10,
        }
        """Each with the seconds between its turns."""

    def start(self) -> None:
        self._tasks = [asyncio.create_task(self._repeat(*job)) for job in self.chores.items()]

    async def stop(self) -> None:
        """Let each chore finish the turn that it is in."""
        self._stopping.set()
        self._app.archiver.interrupt()
        await asyncio.gather(*self._tasks)

    async def _repeat(self, chore: Chore, seconds: float) -> None:
        while not self._stopping.is_set():
            pause = seconds
            try:
                await chore()
            except ServiceError:
                pause = 1  # The store has logged the cause, and `keep_alive` is recovering it.
            except Exception:
                log.exception("chore failed", chore=chore.__name__)
                pause = max(seconds, 10)
            try:
                await asyncio.wait_for(self._stopping.wait(), pause)
            except TimeoutError:
                continue

    async def _expire_runs(self) -> None:
        ledger = self._app.ledger
        due = self._app.schedule.expired_runs(_EXPIRIES_AT_ONCE) if ledger.leads else []
        await asyncio.gather(*map(self._app.runs.close_expired, due))

    async def _drop_old_data(self) -> None:
        app, now_ms = self._app, self._app.ledger.now().wall_ms
        logs_ms = now_ms - app.settings.rejected_log_days * DAY_MS
        runs_ms = now_ms - app.settings.expired_run_days * DAY_MS
        await app.projections.current()
        await app.projections.save()
        keep = {
            run_id
            for run_id, run in app.projections.recent().standings.by_run.items()
            if run.revision
        }
        await app.ledger.drop_old(rejected_ms=logs_ms, expired_ms=runs_ms, keep=keep)

    async def _rewrite_after_erasure(self) -> None:
        """Writes wait for this, so a large file is left to `serve --compact`."""
        database = self._app.database
        wanted = (await database.read(read_meta)).get("holds_erased_bytes") == "1"
        if wanted and database.path.stat().st_size <= _QUICKLY_REWRITTEN_BYTES:
            await database.rewrite()

    async def _make_up_screening(self) -> None:
        """The Python engine is too slow to compare runs with the advice, so it leaves a note."""
        app = self._app
        if not FALLBACK_CAUSE and (await app.database.read(read_meta)).get("unscreened") == "1":
            days = (app.schedule.today() - ago * ONE_DAY for ago in range(7))
            for board in {board for day in days for board in app.catalogue.boards(day)}:
                if board.kind.is_screened:
                    await app.decisions.screen_the_top(board)
        await app.database.write(lambda db: write_meta(db, unscreened=int(bool(FALLBACK_CAUSE))))

    async def _look_at_the_disk(self) -> None:
        app = self._app
        app.metrics.disk_free.set(shutil.disk_usage(app.settings.data).free)
        app.metrics.database_size.set(app.database.path.stat().st_size)
        made = await asyncio.to_thread(backups_in, app.settings.backup_folder)
        app.metrics.backup_made.set(max((time.timestamp() for time in made.values()), default=0))

    async def _reload_keys(self) -> None:
        try:
            self._app.authenticator.reload_keys()
        except StartupError as error:
            log.error("keys not reloaded", cause=str(error))
