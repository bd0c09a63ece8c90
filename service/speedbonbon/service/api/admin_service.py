"""`AdminService`."""

import asyncio

import structlog

from speedbonbon.service.access.callers import Caller, Role
from speedbonbon.service.api.methods import for_roles
from speedbonbon.service.base.errors import FailedPrecondition, InvalidArgument
from speedbonbon.service.server.app import App
from speedbonbon.service.store import backups
from speedbonbon.v1 import admin_pb2 as pb

log = structlog.get_logger()


class AdminService:
    descriptor = pb.DESCRIPTOR.services_by_name["AdminService"]

    def __init__(self, app: App) -> None:
        self._app = app
        self._making: asyncio.Task[pb.Backup] | None = None
        self.methods = {"CreateBackup": for_roles(self.create_backup, Role.OPERATOR)}

    async def create_backup(self, _: Caller, request: pb.CreateBackupRequest) -> pb.Backup:
        if request.keep < 0:
            raise InvalidArgument("BAD_KEEP", "`keep` cannot be negative.")
        if self._making is not None and not self._making.done():
            raise FailedPrecondition("BACKUP_UNDER_WAY", "Another backup is being made.")
        # It goes on if the caller hangs up, because the copy cannot be stopped half-way.
        self._making = asyncio.create_task(self._make(request.keep))
        return await asyncio.shield(self._making)

    async def _make(self, keep: int) -> pb.Backup:
        app = self._app
        try:
            now_ms = app.clock.now().wall_ms
            folder = await backups.make_backup(app.settings, now_ms, app.database.copy_for_restore)
            if keep:
                await asyncio.to_thread(backups.prune, folder.parent, keep)
        except OSError as error:
            log.error("backup failed", cause=str(error))
            raise FailedPrecondition("BACKUP_FAILED", f"The backup failed: {error}") from error
        log.info("backup made", folder=str(folder))
        return pb.Backup(folder=str(folder))
