"""Who reached each board of a daily first. One lookup a checkpoint, however many have played."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import date

from speedbonbon.replays.fairplay.played_run import Sighting

_MOST_A_PLAYER_A_DAY = 1000
"""Further attempts at a daily are free, and each has boards of its own."""


class FirstSightings:
    def __init__(self) -> None:
        self._by_day: dict[date, dict[int, Sighting]] = {}
        self._counts: dict[date, Counter[str]] = {}

    def add(self, day: date, fingerprint: int, run: Sighting) -> bool:
        """Whether this run is the first."""
        if day not in self._by_day:
            self._by_day[day], self._counts[day] = {}, Counter()
        seen, counts = self._by_day[day], self._counts[day]
        if fingerprint in seen or counts[run.player_id] >= _MOST_A_PLAYER_A_DAY:
            return False
        seen[fingerprint] = run
        counts[run.player_id] += 1
        return True

    def look_up(self, day: date, fingerprints: Mapping[int, int]) -> dict[int, Sighting | None]:
        seen = self._by_day.get(day, {})
        return {pair: seen.get(key_of(pair, board)) for pair, board in fingerprints.items()}

    def forget(self, player_id: str) -> None:
        for counts in self._counts.values():
            del counts[player_id]
        for seen in self._by_day.values():
            for key in [key for key, run in seen.items() if run.player_id == player_id]:
                del seen[key]

    def keep_only(self, days: Collection[date]) -> None:
        self._by_day = {day: seen for day, seen in self._by_day.items() if day in days}
        self._counts = {day: self._counts[day] for day in self._by_day}


def key_of(pair: int, board_hash: int) -> int:
    return board_hash ^ pair
