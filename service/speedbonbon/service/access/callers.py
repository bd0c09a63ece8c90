"""Who is calling."""

from enum import StrEnum
from typing import NamedTuple

from speedbonbon.service.base.errors import InvalidArgument

MAX_PLAYER_ID_BYTES = 128


class Role(StrEnum):
    PLAYER = "player"
    READER = "reader"
    MODERATOR = "moderator"
    TABLE = "table"
    OPERATOR = "operator"


_PLAYER_ONLY = frozenset({Role.PLAYER})


class Caller(NamedTuple):
    player_id: str
    roles: frozenset[Role]

    @property
    def is_staff(self) -> bool:
        """The operator's own services and people, who have no limits of their own."""
        return not self.roles <= _PLAYER_ONLY

    @property
    def sees_all_judged_runs(self) -> bool:
        return Role.READER in self.roles or Role.MODERATOR in self.roles


def check_player_id(player_id: str) -> str:
    try:
        size = len(player_id.encode())
    except UnicodeEncodeError:
        raise InvalidArgument("BAD_PLAYER_ID", "A player id must be valid Unicode.") from None
    if not 0 < size <= MAX_PLAYER_ID_BYTES:
        raise InvalidArgument(
            "BAD_PLAYER_ID",
            f"A player id has 1 to {MAX_PLAYER_ID_BYTES} bytes of UTF-8; this one has {size}.",
            limit=MAX_PLAYER_ID_BYTES,
        )
    return player_id
