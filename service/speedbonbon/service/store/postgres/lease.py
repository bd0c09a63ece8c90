"""Which replica leads.

The holder renews the lease with each beat. Another takes it only once it has seen no renewal for
longer than the holder trusts one. Each measures that on its own monotonic clock, so neither a step
of a clock nor a session that outlives its replica makes two leaders, or none.
"""

import secrets
from collections.abc import Callable

from speedbonbon.service.store.postgres.link import Link

_TRUSTED_MS = 5000
_TAKEN_AFTER_MS = 6000
_OLD_LEADER_LOCK = 0x5B0_0002
"""Under schema version 2, whoever held this alone led. Sharing it keeps such a replica apart."""


class Lease:
    def __init__(self, link: Link, steady_ms: Callable[[], int]) -> None:
        self._link = link
        self._steady_ms = steady_ms
        self._name = secrets.token_hex(8)
        self._ours_until_ms: int | None = None
        self._turn: int | None = None
        self._turn_seen_ms = 0

    @property
    def is_ours(self) -> bool:
        until_ms = self._ours_until_ms
        return until_ms is not None and self._steady_ms() < until_ms

    async def renew_or_take(self) -> None:
        asked_ms = self._steady_ms()
        is_stale = asked_ms - self._turn_seen_ms >= _TAKEN_AFTER_MS
        [(is_ours, turn)] = await self._link.query(
            """
            WITH taken AS (
                UPDATE speedbonbon.lease SET holder = %s, turn = turn + 1
                WHERE (holder IS NULL OR holder = %s OR turn = %s)
                    AND pg_try_advisory_lock_shared(%s)
                RETURNING true
            )
            SELECT EXISTS (SELECT FROM taken), turn FROM speedbonbon.lease
            """,
            *(self._name, self._name, self._turn if is_stale else None, _OLD_LEADER_LOCK),
        )
        # The holder counts from before its renewal, and all others from after it.
        self._ours_until_ms = asked_ms + _TRUSTED_MS if is_ours else None
        if turn != self._turn:
            self._turn, self._turn_seen_ms = turn, self._steady_ms()

    async def hand_on(self) -> None:
        self._ours_until_ms = None
        await self._link.query(
            "UPDATE speedbonbon.lease SET holder = NULL WHERE holder = %s", self._name
        )
