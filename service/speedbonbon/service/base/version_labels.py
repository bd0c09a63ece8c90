"""Bounds the label `client_version`, whose text callers choose."""

import re
from collections import OrderedDict
from collections.abc import Sequence

from prometheus_client import Counter

OTHER = "other"
MOST_VERSIONS = 20
PLAYERS_NEEDED = 5
_MOST_CANDIDATES = 1000
_PLAIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+/-]{0,31}")


class VersionLabels:
    """A version gets its own series once several players use it, and the stalest makes room.

    So one player cannot crowd out a real release, and a new release always gets a place.
    """

    def __init__(self, counter: Counter, statuses: Sequence[str]) -> None:
        self._counter = counter
        self._statuses = statuses
        self._labelled: OrderedDict[str, None] = OrderedDict()
        self._candidates: OrderedDict[str, set[str]] = OrderedDict()
        self.series: dict[tuple[str, str], Counter] = {}
        """By label and status. Quicker than asking the counter."""
        self._open_series(OTHER)

    def label(self, version: str, player_id: str) -> str:
        if version in self._labelled:
            self._labelled.move_to_end(version)
            return version
        if version == OTHER or not _PLAIN.fullmatch(version):
            return OTHER
        players = self._candidates.pop(version, set()) | {player_id}
        if len(players) < PLAYERS_NEEDED:
            self._candidates[version] = players
            if len(self._candidates) > _MOST_CANDIDATES:
                self._candidates.popitem(last=False)
            return OTHER
        self._labelled[version] = None
        self._open_series(version)
        if len(self._labelled) > MOST_VERSIONS:
            stalest, _ = self._labelled.popitem(last=False)
            for status in self._statuses:
                self._counter.remove(stalest, status)
                del self.series[stalest, status]
        return version

    def _open_series(self, version: str) -> None:
        for status in self._statuses:
            self.series[version, status] = self._counter.labels(version, status)
