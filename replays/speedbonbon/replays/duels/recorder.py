"""Plays a match at a table, and writes its logs."""

import math

from speedbonbon.engine.duel import Duel, DuelTurn, HouseRules
from speedbonbon.engine.duel.rules import SEATS
from speedbonbon.engine.duel.sets import SeatLock
from speedbonbon.engine.pieces import Placement
from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.replays.duels.replay import Contestant, DuelReplay, SetLogs
from speedbonbon.replays.log import Lock, LogKind, encode


class DuelRecorder:
    """Times are those of the set's clock, which begins at 0. Fractions are dropped."""

    def __init__(self, ruleset: Ruleset, house_rules: HouseRules) -> None:
        self._duel = Duel(ruleset, house_rules)
        self._locks: list[list[list[Lock]]] = []
        self._time_outs: list[DuelTurn] = []

    @property
    def duel(self) -> Duel:
        return self._duel

    def start_set(self, seed: bytes) -> None:
        self._settle()
        self._duel = self._duel.start_set(seed)
        self._locks.append([[] for _ in SEATS])

    def lock(self, seat: int, placement: Placement, at_ms: float) -> DuelTurn:
        """The other seat's time-outs before it come first. Raises `IllegalLock` for a foul."""
        at_ms = math.floor(at_ms)
        while (due := self._next_time_out) and due.seat != seat and due[:2] < (at_ms, seat):
            self._time_out(due)
        return self._record(seat, placement, at_ms)

    def advance(self, now_ms: float) -> list[DuelTurn]:
        """Time out each pair whose deadline has come. Give all time-outs since the last call."""
        self._time_out_until(now_ms)
        turns, self._time_outs = self._time_outs, []
        return turns

    def replay(self, first: Contestant, second: Contestant) -> DuelReplay:
        """The match so far, with these in seats 0 and 1. It claims the winner, if there is one.

        Raises `ValueError` if a time-out that `advance` was not asked for draws the deciding set.
        """
        winner = self._duel.winner
        self._settle()
        duel = self._duel
        if duel.winner != winner:
            raise ValueError("a time-out in its last millisecond has drawn the set: play another")
        sets = (
            SetLogs(played.seed, tuple(encode(LogKind.PLACEMENT, locks) for locks in by_seat))
            for played, by_seat in zip(duel.sets, self._locks, strict=True)
        )
        return DuelReplay(duel.ruleset, duel.house_rules, (first, second), tuple(sets), duel.winner)

    @property
    def _next_time_out(self) -> SeatLock | None:
        return self._duel.current.next_time_out

    def _settle(self) -> None:
        """Seat 1 may still be due in the millisecond in which seat 0 has ended the set."""
        if self._duel.sets and self._duel.current.is_over:
            self._time_out_until(self._duel.current.play_ms)

    def _time_out_until(self, now_ms: float) -> None:
        while (due := self._next_time_out) and due.at_ms <= now_ms:
            self._time_out(due)

    def _time_out(self, due: SeatLock) -> None:
        self._time_outs.append(self._record(due.seat, due.placement, due.at_ms))

    def _record(self, seat: int, placement: Placement, at_ms: int) -> DuelTurn:
        turn = self._duel.lock(seat, placement, at_ms)
        self._duel = turn.duel
        self._locks[-1][seat].append(Lock(at_ms, placement))
        return turn
