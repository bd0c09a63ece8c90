"""Bounds the calls that are being answered, so that no player and no query can crowd out play."""

from collections import Counter
from typing import Any

from speedbonbon.service.access.callers import Caller
from speedbonbon.service.api.methods import Handler
from speedbonbon.service.base.errors import overloaded
from speedbonbon.service.base.pacing import CURRENT_CALL, Call, Pacing

_MOST_A_PLAYER = 128
_QUERY_BURST_S = 0.2


class Admission:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._queries = Pacing("queries", burst_s=_QUERY_BURST_S, most_waiting=_MOST_A_PLAYER)
        self._commands_by_player: Counter[str] = Counter()
        self._commands = 0
        self.in_flight = 0

    async def answer(
        self, handler: Handler, caller: Caller, request: Any, *, is_query: bool
    ) -> Any:
        player_id = None if caller.is_staff else caller.player_id
        CURRENT_CALL.set(Call(player_id, is_query))
        if not is_query:
            return await self._command(handler, caller, request)
        if player_id is None:
            return await self._query(handler, caller, request)
        async with self._queries.turn(player_id) as lane:
            return await lane.charged(self._query(handler, caller, request))

    async def _query(self, handler: Handler, caller: Caller, request: Any) -> Any:
        if self.in_flight >= self._limit:
            raise overloaded("calls", self._limit)
        self.in_flight += 1
        try:
            return await handler(caller, request)
        finally:
            self.in_flight -= 1

    async def _command(self, handler: Handler, caller: Caller, request: Any) -> Any:
        """Queries do not count against it."""
        own = self._commands_by_player
        if self._commands >= self._limit:
            raise overloaded("calls", self._limit)
        if own[caller.player_id] >= _MOST_A_PLAYER and not caller.is_staff:
            raise overloaded("calls of one player", _MOST_A_PLAYER)
        own[caller.player_id] += 1
        self._commands += 1
        self.in_flight += 1
        try:
            return await handler(caller, request)
        finally:
            self.in_flight -= 1
            self._commands -= 1
            if left := own.pop(caller.player_id) - 1:
                own[caller.player_id] = left
