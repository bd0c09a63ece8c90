"""How long a simulated player's messages take."""

from typing import NamedTuple


class Network(NamedTuple):
    one_way_ms: float = 15
    jitter_ms: float = 5
    """The mean of a further delay, which has an exponential tail."""
    outages: tuple[tuple[float, float], ...] = ()
    """When each begins, from the start of the run, and how long it lasts."""

    def arrival_ms(self, sent_ms, random):
        for begins_ms, length_ms in self.outages:
            if begins_ms <= sent_ms < begins_ms + length_ms:
                sent_ms = begins_ms + length_ms
        return sent_ms + self.one_way_ms + random.expovariate(1 / self.jitter_ms)


WIRED = Network()
MOBILE = Network(one_way_ms=100, jitter_ms=100)
POOR = Network(one_way_ms=300, jitter_ms=300)


def with_tunnels(random, count=3):
    begins_ms = sorted(random.uniform(0, 120_000) for _ in range(count))
    return MOBILE._replace(outages=tuple((ms, random.uniform(2000, 40_000)) for ms in begins_ms))
