"""The calls of an operator."""

from speedbonbon.service.client.connection import Connection
from speedbonbon.v1 import admin_pb2, admin_pb2_grpc


class Operator(Connection):
    def create_backup(self, *, keep: int = 0) -> str:
        stub = admin_pb2_grpc.AdminServiceStub(self._channel)
        return self._call(stub.CreateBackup, admin_pb2.CreateBackupRequest(keep=keep)).folder
