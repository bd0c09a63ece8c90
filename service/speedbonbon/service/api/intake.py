"""Bounds the memory of requests that are on their way in.

No caller waits for room, because whoever has it may never finish. When the memory is used up,
the requests of those who have held most of it for longest are displaced.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from typing import TypeVar

from speedbonbon.service.base.errors import ServiceError, Unavailable, overloaded
from speedbonbon.service.base.metrics import Metrics

T = TypeVar("T")

SMALL_BYTES = 64 * 1024
"""About this much of a request comes in unasked. Flow control keeps the rest with its sender."""

_MOST_IN_A_LANE = 1024
# A sender's use is counted in seconds. A request that is still there counts this much more,
_PRESENT_S = 60
# and one that was slow or never came counts this much more, for one or two periods.
_PAST_S = 1
_SLOW_S = 0.1
_PERIOD_S = 300
_SENDERS_KEPT = 100_000

_Use = defaultdict[tuple[str, ...], float]
"""By visitor, and by visitor and player."""


class Arrival:
    __slots__ = ("lane", "player_id", "refusal", "since_s", "size", "stop", "visitor")

    def __init__(self, player_id: str, visitor: Callable[[], str]) -> None:
        self.player_id = player_id
        self.visitor = visitor
        self.size = 0
        self.since_s = time.monotonic()
        self.stop = asyncio.timeout(None)
        self.lane: _Lane | None = None
        self.refusal: ServiceError | None = None

    def note_progress(self) -> None:
        self.since_s = time.monotonic()


class _Lane:
    __slots__ = ("key", "next_up", "running")

    def __init__(self, key: Hashable) -> None:
        self.key = key
        self.running: set[Arrival] = set()
        self.next_up: dict[Arrival, asyncio.Event] = {}


class Intake:
    def __init__(
        self, name: str, metrics: Metrics, *, mib: int, seconds: float, at_once: int = 8
    ) -> None:
        self._name = name
        self._most_bytes = mib * 2**20
        self._seconds = seconds
        self._at_once = at_once
        self._bytes = 0
        self._arrivals: dict[Arrival, None] = {}  # The oldest is first.
        self._lanes: dict[Hashable, _Lane] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._past_use: tuple[_Use, _Use] = defaultdict(float), defaultdict(float)
        self._period_began_s = time.monotonic()
        metrics.queue_depth.labels(name).set_function(lambda: len(self._arrivals))

    async def receive(
        self, player_id: str, visitor: Callable[[], str], read: Callable[[Arrival], Awaitable[T]]
    ) -> T:
        """`read` says by `hold` what it takes. `visitor` is asked only about a slow request."""
        arrival = Arrival(player_id, visitor)
        self._arrivals[arrival] = None
        if self._timer is None:
            self._expire()
        came = False
        try:
            async with arrival.stop:
                request = await read(arrival)
            came = True
        except TimeoutError as error:
            raise arrival.refusal or error from None
        finally:
            self._leave_lane(arrival)
            if arrival in self._arrivals:
                self._remove(arrival, came=came)
        return request

    def hold(self, arrival: Arrival, size: int) -> None:
        if arrival in self._arrivals:
            self._bytes += size - arrival.size
            arrival.size = size
            if self._bytes > self._most_bytes:
                self._make_room()

    def join(self, arrival: Arrival, lane_key: Hashable) -> asyncio.Event | None:
        """Only a few of a lane go on at once. The others get an event to wait for."""
        lane = self._lanes.get(lane_key)
        if lane is None:
            lane = self._lanes[lane_key] = _Lane(lane_key)
        if len(lane.running) + len(lane.next_up) >= _MOST_IN_A_LANE:
            raise overloaded("requests of one caller", _MOST_IN_A_LANE)
        arrival.lane = lane
        if len(lane.running) < self._at_once:
            lane.running.add(arrival)
            return None
        turn = lane.next_up[arrival] = asyncio.Event()
        return turn

    def _leave_lane(self, arrival: Arrival) -> None:
        lane = arrival.lane
        if lane is None or lane.next_up.pop(arrival, None) is not None:
            return
        lane.running.remove(arrival)
        if lane.next_up:
            follower = next(iter(lane.next_up))
            lane.running.add(follower)
            lane.next_up.pop(follower).set()
        elif not lane.running:
            del self._lanes[lane.key]

    def _make_room(self) -> None:
        """An eighth is freed, so that the senders need not be compared for each request."""
        eighth = self._most_bytes // 8
        arrivals, spared = [arrival for arrival in self._arrivals if arrival.size], 0
        # The newest have had no time to show that they are small.
        while (spared := spared + arrivals[-1].size) <= eighth:
            arrivals.pop()
        now_s = time.monotonic()
        self._forget(now_s)
        senders = {arrival: _senders(arrival) for arrival in arrivals}
        use: _Use = defaultdict(float)
        for arrival in arrivals:
            for sender in senders[arrival]:
                use[sender] += _PRESENT_S + now_s - arrival.since_s
        for sender in use:
            use[sender] += sum(period.get(sender, 0) for period in self._past_use)
        arrivals.sort(key=lambda arrival: [-use[sender] for sender in senders[arrival]])
        limit = len(self._arrivals)
        for arrival in arrivals:
            if self._bytes <= self._most_bytes - eighth:
                break
            self._refuse(arrival, overloaded(self._name, limit))

    def _expire(self) -> None:
        """One timer serves all, because one for each request would slow every call."""
        overdue_s = time.monotonic() - self._seconds
        for arrival in [each for each in self._arrivals if each.since_s < overdue_s]:
            message = f"The request did not arrive within {self._seconds:g} s. Send it again."
            self._refuse(arrival, Unavailable("REQUEST_TOO_SLOW", message))
        later = asyncio.get_running_loop().call_later
        self._timer = later(min(self._seconds, 5), self._expire) if self._arrivals else None

    def _refuse(self, arrival: Arrival, refusal: ServiceError) -> None:
        self._remove(arrival, came=False)
        arrival.refusal = refusal
        arrival.stop.reschedule(0)

    def _remove(self, arrival: Arrival, *, came: bool) -> None:
        del self._arrivals[arrival]
        self._bytes -= arrival.size
        now_s = time.monotonic()
        if not came or now_s - arrival.since_s > _SLOW_S:
            self._forget(now_s)
            for sender in _senders(arrival):
                self._past_use[0][sender] += _PAST_S + now_s - arrival.since_s

    def _forget(self, now_s: float) -> None:
        latest, age_s = self._past_use[0], now_s - self._period_began_s
        if age_s > _PERIOD_S or len(latest) > _SENDERS_KEPT:
            if age_s > 2 * _PERIOD_S:
                latest.clear()
            self._past_use, self._period_began_s = (defaultdict(float), latest), now_s


def _senders(arrival: Arrival) -> tuple[tuple[str, ...], ...]:
    """The visitor comes first, because one visitor may be many guests."""
    visitor = arrival.visitor()
    return (visitor,), (visitor, arrival.player_id)
