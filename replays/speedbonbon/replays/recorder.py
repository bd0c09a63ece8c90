"""Plays a run as a client must, and writes its log."""

import math

from speedbonbon.engine.game import Game
from speedbonbon.engine.motion import FallingPair, Key
from speedbonbon.engine.pieces import Placement
from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.replays.log import MAX_NUMBER, Event, Lock, LogKind, Pause, Press, encode_event


class Recorder:
    """A game whose log verifies at every moment, whatever the clock and the keys do.

    It reads no clock. `clock_ms` is the caller's game clock, which starts at 0 and stands still
    during a pause. `real_ms` is any clock that runs on during a pause.
    """

    def __init__(
        self, ruleset: Ruleset, mode: Mode, seed: bytes, kind: LogKind = LogKind.INPUT
    ) -> None:
        self._kind = kind
        self._game = Game.start(ruleset, mode, seed)
        self._falling = self._game.falling_pair()
        self._now_ms = 0
        self._paused_since_real_ms: float | None = None
        self._log = bytearray(kind.header)
        self._last_event_ms = 0

    @property
    def log(self) -> bytes:
        return bytes(self._log)

    @property
    def game(self) -> Game:
        """The game after the last lock."""
        return self._game

    @property
    def score(self) -> int:
        return self._game.score

    @property
    def now_ms(self) -> int:
        """The game time up to which the run has been played."""
        return self._now_ms

    @property
    def falling(self) -> FallingPair | None:
        """The pair in play, to look at. None between pairs and after the end."""
        return self._falling if self._now_ms >= self._game.appears_at_ms else None

    @property
    def is_paused(self) -> bool:
        return self._paused_since_real_ms is not None

    def advance(self, clock_ms: float) -> None:
        """Let pairs fall and lock by themselves up to this time."""
        if self.is_paused:
            return
        self._now_ms = self._stamp(clock_ms)
        while falling := self._falling:
            falling.advance(self._now_ms)
            if falling.locked_at_ms is None:
                return
            self._play(Lock(falling.locked_at_ms, falling.position.placement))

    def press(self, key: Key, clock_ms: float) -> None:
        """Apply a key. It is discarded during a pause and while no pair is in play."""
        self.advance(clock_ms)
        falling = self.falling
        if falling is None or self.is_paused:
            return
        if self._kind == LogKind.INPUT:
            self._write(Press(self._now_ms, key))
        falling.press(key, self._now_ms)
        self.advance(self._now_ms)

    def lock(self, placement: Placement, clock_ms: float) -> None:
        """Lock the pair where the caller's own motion code has put it; no timer runs here.

        Raises `ValueError` for an input log or during a pause, and `IllegalLock` for a foul.
        """
        if self._kind == LogKind.INPUT:
            raise ValueError("in an input log only keys and the timer lock a pair")
        if self.is_paused:
            raise ValueError("no pair locks during a pause")
        lock = Lock(self._stamp(clock_ms), placement)
        self._play(lock)
        self._now_ms = lock.at_ms

    def pause(self, real_ms: float) -> None:
        """Stop the game at `now_ms`. Pausing a paused game, as a hidden tab does, adds nothing."""
        if not self.is_paused:
            self._paused_since_real_ms = real_ms

    def resume(self, real_ms: float) -> None:
        if self._paused_since_real_ms is None:
            return
        length_ms = min(max(0, real_ms - self._paused_since_real_ms), MAX_NUMBER)
        self._paused_since_real_ms = None
        if not self._game.ending:
            self._write(Pause(self._now_ms, math.floor(length_ms)))

    def _stamp(self, clock_ms: float) -> int:
        return max(math.floor(clock_ms), self._now_ms)

    def _play(self, lock: Lock) -> None:
        self._game = self._game.play(lock.placement, lock.at_ms).game
        self._falling = self._game.falling_pair()
        self._write(lock)

    def _write(self, event: Event) -> None:
        self._log += encode_event(event, self._last_event_ms)
        self._last_event_ms = event.at_ms
