"""Replicas in this process, with one clock that the test moves."""

from tests.postgres import move_with
from tests.service.harness import HOUR, MovedClock, Server


class SkewedClock:
    """A replica's own clock: it runs with the ledger's, but shows another time."""

    def __init__(self, clock, skew_ms):
        self._clock, self._skew_ms = clock, skew_ms
        self.advance, self.reboot = clock.advance, lambda: None

    def now(self):
        now = self._clock.now()
        return type(now)(now.wall_ms + self._skew_ms, now.steady_ms + 7 * self._skew_ms, now.boot)


class Cluster:
    def __init__(self, url, folder):
        self.url, self.folder, self.clock, self.replicas = url, folder, MovedClock(), []
        move_with(url, self.clock)

    def add(self, **settings):
        number = len(self.replicas)
        shared = {"secrets": f"{self.folder}/secrets", "archive": f"{self.folder}/archive"}
        chosen = {"ledger": self.url} | shared | settings
        replica = Server(self.folder / f"replica-{number}", **chosen)
        replica.clock = SkewedClock(self.clock, (0, HOUR, -HOUR)[number % 3])
        self.replicas.append(replica)
        return replica.start()

    def close(self):
        for replica in self.replicas:
            replica.stop()
