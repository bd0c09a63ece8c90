"""Plays a match at a table, and writes its logs."""

from speedbonbon.engine.duel import Duel, DuelTurn, HouseRules
from speedbonbon.engine.duel.rules import SEATS
from speedbonbon.engine.pieces import Placement
from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.replays.duels.replay import Contestant, DuelReplay, SetLogs
from speedbonbon.replays.log import Lock, LogKind, encode


class DuelRecorder:
    """Times are those of the set's clock, which begins at 0."""

    def __init__(self, ruleset: Ruleset, house_rules: HouseRules) -> None:
        self._duel = Duel(ruleset, house_rules)
        self._locks: list[list[list[Lock]]] = []

    @property
    def duel(self) -> Duel:
        return self._duel

    def start_set(self, seed: bytes) -> None:
        if self._duel.sets:
            self.advance(self._duel.current.play_ms)
        self._duel = self._duel.start_set(seed)
        self._locks.append([[] for _ in SEATS])

    def lock(self, seat: int, placement: Placement, at_ms: int) -> DuelTurn:
        """Raises `IllegalLock` for a foul, and records nothing then."""
        turn = self._duel.lock(seat, placement, at_ms)
        self._duel = turn.duel
        self._locks[-1][seat].append(Lock(at_ms, placement))
        return turn

    def advance(self, now_ms: int) -> list[DuelTurn]:
        """Let each pair fall straight down whose deadline is not after this time."""
        turns = []
        while (due := self._duel.current.next_time_out) and due.at_ms <= now_ms:
            turns.append(self.lock(due.seat, due.placement, due.at_ms))
        return turns

    def replay(self, first: Contestant, second: Contestant) -> DuelReplay:
        """The match so far, with these in seats 0 and 1. It claims the winner, if there is one."""
        duel = self._duel
        sets = (
            SetLogs(played.seed, tuple(encode(LogKind.PLACEMENT, locks) for locks in by_seat))
            for played, by_seat in zip(duel.sets, self._locks, strict=True)
        )
        return DuelReplay(duel.ruleset, duel.house_rules, (first, second), tuple(sets), duel.winner)
