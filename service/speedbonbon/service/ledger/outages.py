"""The times in which the service could store nothing. No deadline counts them."""

from bisect import bisect_right, insort

from speedbonbon.service.ledger.facts import Outage


class Outages:
    def __init__(self) -> None:
        self.down_since_ms: int | None = None
        """Set during an outage, which cannot be recorded before it ends."""
        self._outages: list[Outage] = []

    def add(self, outage: Outage) -> None:
        if outage not in self.after(outage.from_ms):  # A step is known before it is recorded.
            insort(self._outages, outage, key=_end_ms)

    def cut_at(self, wall_ms: int) -> None:
        """The clock is back at this time, so all later time is still to come."""
        self._outages = [
            Outage(outage.from_ms, min(outage.to_ms, wall_ms))
            for outage in self._outages
            if outage.from_ms < wall_ms
        ]

    def after(self, wall_ms: int) -> list[Outage]:
        return self._outages[bisect_right(self._outages, wall_ms, key=_end_ms) :]

    def was_down(self, from_ms: int, to_ms: int) -> bool:
        return any(outage.from_ms <= to_ms for outage in self.after(from_ms))

    def extended_ms(self, from_ms: int, due_ms: int, now_ms: int) -> int:
        """Move a deadline back by all the downtime between `from_ms` and the deadline."""
        outages = self.after(from_ms)
        if self.down_since_ms is not None:
            outages.append(Outage(self.down_since_ms, now_ms))
        for outage in outages:
            if outage.from_ms < due_ms:
                due_ms += max(0, outage.to_ms - max(outage.from_ms, from_ms))
                from_ms = max(from_ms, outage.to_ms)
        return due_ms


def _end_ms(outage: Outage) -> int:
    return outage.to_ms
