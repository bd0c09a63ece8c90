"""Who reached each board of a daily first. One lookup a checkpoint, however many have played."""

from collections.abc import Collection, Mapping
from datetime import date

from speedbonbon.replays.fairplay.played_run import Sighting


class FirstSightings:
    def __init__(self) -> None:
        self._by_day: dict[date, dict[int, Sighting]] = {}

    def add(self, day: date, fingerprint: int, run: Sighting) -> bool:
        """Whether this run is the first."""
        return self._by_day.setdefault(day, {}).setdefault(fingerprint, run) is run

    def look_up(self, day: date, fingerprints: Mapping[int, int]) -> dict[int, Sighting | None]:
        seen = self._by_day.get(day, {})
        return {pair: seen.get(key_of(pair, board)) for pair, board in fingerprints.items()}

    def forget(self, player_id: str) -> None:
        for seen in self._by_day.values():
            for key in [key for key, run in seen.items() if run.player_id == player_id]:
                del seen[key]

    def keep_only(self, days: Collection[date]) -> None:
        self._by_day = {day: seen for day, seen in self._by_day.items() if day in days}


def key_of(pair: int, board_hash: int) -> int:
    return board_hash ^ pair
