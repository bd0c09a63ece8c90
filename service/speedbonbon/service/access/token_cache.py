"""Tokens whose signature has been checked, with a bound for each player and one in all."""

from collections import OrderedDict
from typing import NamedTuple

from speedbonbon.service.access.callers import Caller

_MOST_TOKENS = 100_000
_MOST_OF_A_PLAYER = 8


class Grant(NamedTuple):
    caller: Caller
    from_s: float
    until_s: float


class TokenCache:
    """By a token's hash, so that an entry's size does not depend on the caller."""

    def __init__(self) -> None:
        self._grants: dict[bytes, Grant] = {}
        self._of_player: OrderedDict[str, list[bytes]] = OrderedDict()

    def get(self, token_hash: bytes) -> Grant | None:
        return self._grants.get(token_hash)

    def add(self, token_hash: bytes, grant: Grant) -> None:
        self._grants[token_hash] = grant
        own = self._of_player.setdefault(grant.caller.player_id, [])
        own.append(token_hash)
        self._of_player.move_to_end(grant.caller.player_id)
        if len(own) > _MOST_OF_A_PLAYER:
            del self._grants[own.pop(0)]
        elif len(self._grants) > _MOST_TOKENS:
            for oldest in self._of_player.popitem(last=False)[1]:
                del self._grants[oldest]
