"""A token bucket for each caller."""

import math
from collections.abc import Collection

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
        self._keep(player_id, self.check(player_id, cost, steady_ms))

    def check(self, player_id: str, cost: int, steady_ms: int) -> float:
        """Refuse as `spend` does, but spend nothing."""
        full_ms = self._full_after(player_id, cost, steady_ms)
        wait_ms = full_ms - steady_ms - self._burst * self._interval_ms
        if wait_ms > 0.001:
            raise ResourceExhausted(
                "RATE_LIMITED",
                self._message,
                retry_ms=math.ceil(wait_ms),
                limit=self._burst,
            )
        return full_ms

    def owe(self, player_id: str, cost: int, steady_ms: int) -> None:
        """For a cost that shows only after a call was let in. The next calls wait for it."""
        self._keep(player_id, self._full_after(player_id, cost, steady_ms))

    def _full_after(self, player_id: str, cost: int, steady_ms: int) -> float:
        full_ms = self._full_ms.get(player_id) or self._older.get(player_id, steady_ms)
        return max(full_ms, steady_ms) + min(cost, self._burst) * self._interval_ms

    def _keep(self, player_id: str, full_ms: float) -> None:
        if len(self._full_ms) >= _PLAYERS_KEPT:
            self._older, self._full_ms = self._full_ms, {}
        self._full_ms[player_id] = full_ms


def spend_of_each(buckets: Collection[tuple[RateLimit, str]], steady_ms: int) -> None:
    """Spend one of each bucket, or nothing if one of them refuses."""
    for limit, key in buckets:
        limit.check(key, 1, steady_ms)
    for limit, key in buckets:
        limit.spend(key, 1, steady_ms)
