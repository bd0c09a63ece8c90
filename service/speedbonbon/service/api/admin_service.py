"""`AdminService`."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from speedbonbon.service.access.callers import Caller, Role
from speedbonbon.service.api.methods import for_roles
from speedbonbon.service.base.errors import InvalidArgument
from speedbonbon.v1 import admin_pb2 as pb


class AdminService:
    descriptor = pb.DESCRIPTOR.services_by_name["AdminService"]

    def __init__(self, make_backup: Callable[[int], Awaitable[Path]]) -> None:
        self._make_backup = make_backup
        self.methods = {"CreateBackup": for_roles(self.create_backup, Role.OPERATOR)}

    async def create_backup(self, _: Caller, request: pb.CreateBackupRequest) -> pb.Backup:
        if request.keep < 0:
            raise InvalidArgument("BAD_KEEP", "`keep` cannot be negative.")
        return pb.Backup(folder=str(await self._make_backup(request.keep)))
