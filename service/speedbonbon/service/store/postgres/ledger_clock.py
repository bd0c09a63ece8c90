"""PostgreSQL's clock, followed by this machine's monotonic one between two readings."""

from speedbonbon.service.base.clock import Clock, Instant

_STEP_MS = 500


class LedgerClock:
    """This machine's wall clock plays no part, so skew between replicas does not matter."""

    def __init__(self, local: Clock) -> None:
        self._local = local
        self._offset_ms: int | None = None
        self.era = 0

    def now(self) -> Instant:
        now_ms = self.local_ms() + (self._offset_ms or 0)
        return Instant(now_ms, now_ms, f"era {self.era}")

    def local_ms(self) -> int:
        return self._local.now().steady_ms

    def step_ms(self, asked_ms: int, ledger_ms: int) -> int:
        """By how much a reading, asked for at that local time, shows that the clock has stepped."""
        if self._offset_ms is None:
            return 0
        step_ms = self._offset_for(asked_ms, ledger_ms) - self._offset_ms
        return step_ms if abs(step_ms) > _STEP_MS else 0

    def set(self, asked_ms: int, ledger_ms: int, era: int) -> None:
        self._offset_ms, self.era = self._offset_for(asked_ms, ledger_ms), era

    def _offset_for(self, asked_ms: int, ledger_ms: int) -> int:
        # The reading was taken between asking and now. Move no more than that demands, so that a
        # slow answer does not shake the clock.
        least, most = ledger_ms - self.local_ms(), ledger_ms - asked_ms
        return least if self._offset_ms is None else min(max(self._offset_ms, least), most)
