"""A token bucket for each caller."""

import math

from speedbonbon.service.base.errors import ResourceExhausted

_PLAYERS_KEPT = 100_000


class RateLimit:
    def __init__(self, per_second: float, burst: int, message: str) -> None:
        self._message = message
        self._interval_ms = 1000 / per_second
        self._burst = burst
        # When each bucket is full again. Two generations bound the memory: a player who was
        # quiet while this many others called is forgotten.
        self._full_ms: dict[str, float] = {}
        self._older: dict[str, float] = {}

    def spend(self, player_id: str, cost: int, steady_ms: int) -> None:
        full_ms = self._full_ms.get(player_id) or self._older.get(player_id, steady_ms)
        full_ms = max(full_ms, steady_ms) + min(cost, self._burst) * self._interval_ms
        wait_ms = full_ms - steady_ms - self._burst * self._interval_ms
        if wait_ms > 0.001:
            raise ResourceExhausted(
                "RATE_LIMITED",
                self._message,
                retry_ms=math.ceil(wait_ms),
                limit=self._burst,
            )
        if len(self._full_ms) >= _PLAYERS_KEPT:
            self._older, self._full_ms = self._full_ms, {}
        self._full_ms[player_id] = full_ms
