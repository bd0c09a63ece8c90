"""The times in which the service could store nothing. No deadline counts them."""

from bisect import bisect_right, insort

from speedbonbon.service.ledger.facts import Outage


class Outages:
    def __init__(self) -> None:
        self.down_since_ms: int | None = None
        """Set during an outage, which cannot be recorded before it ends."""
        self._outages: list[Outage] = []

    def add(self, outage: Outage) -> None:
        insort(self._outages, outage, key=_end_ms)

    def _after(self, wall_ms: int) -> list[Outage]:
        return self._outages[bisect_right(self._outages, wall_ms, key=_end_ms) :]

    def was_down(self, from_ms: int, to_ms: int) -> bool:
        return any(outage.from_ms <= to_ms for outage in self._after(from_ms))

    def extended_ms(self, from_ms: int, due_ms: int, now_ms: int) -> int:
        """Move a deadline back by all the downtime between `from_ms` and the deadline."""
        outages = self._after(from_ms)
        if self.down_since_ms is not None:
            outages.append(Outage(self.down_since_ms, now_ms))
        for outage in outages:
            if outage.from_ms < due_ms:
                due_ms += max(0, outage.to_ms - max(outage.from_ms, from_ms))
                from_ms = max(from_ms, outage.to_ms)
        return due_ms


def _end_ms(outage: Outage) -> int:
    return outage.to_ms
