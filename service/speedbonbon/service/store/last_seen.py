"""A note beside the database of how far it has got, so that its loss cannot go unnoticed."""

import contextlib
import os
from pathlib import Path

import msgspec

_FILE_NAME = "last-seen.json"
_BYTES = 256


class LastSeen(msgspec.Struct):
    epoch: str = ""
    head: int = 0
    secrets: frozenset[str] = frozenset()
    """Those that the store has been used with."""


def read_last_seen(data: Path) -> LastSeen:
    try:
        return msgspec.json.decode((data / _FILE_NAME).read_bytes(), type=LastSeen)
    except (OSError, msgspec.DecodeError):
        return LastSeen()


def write_last_seen(data: Path, seen: LastSeen) -> None:
    with contextlib.closing(LastSeenFile(data)) as file:
        file.write(seen)


class LastSeenFile:
    """Written after each commit and never synced: it can fall behind, but not run ahead."""

    def __init__(self, data: Path) -> None:
        self._descriptor = os.open(data / _FILE_NAME, os.O_WRONLY | os.O_CREAT, 0o600)
        self._secrets = read_last_seen(data).secrets

    def note(self, epoch: str, head: int) -> None:
        with contextlib.suppress(OSError):  # The commit has succeeded all the same.
            self.write(LastSeen(epoch, head, self._secrets))

    def write(self, seen: LastSeen) -> None:
        # In place and always of one size, so that a kill cannot leave it empty.
        os.pwrite(self._descriptor, msgspec.json.encode(seen).ljust(_BYTES - 1) + b"\n", 0)

    def close(self) -> None:
        os.close(self._descriptor)
