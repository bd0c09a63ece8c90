"""The readable verifier. It defines every verdict, and runs where the kernel does not."""

import copy
from collections.abc import Callable

from speedbonbon.engine.game import Ending, Game, Turn
from speedbonbon.engine.motion import Key
from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.replays import rejections
from speedbonbon.replays.log import Decoder, Event, Lock, LogKind, MalformedLog, Pause, Press
from speedbonbon.replays.trace_record import pack_record, timed_by_clock, timed_by_keys
from speedbonbon.replays.verdict import Reason, Rejection, Result


def verify(
    ruleset: Ruleset,
    mode: Mode,
    seed: bytes,
    log: bytes,
    claimed_score: int | None = None,
    trace: bytearray | None = None,
) -> Result | Rejection:
    """The verdict on a whole log. Any bytes get one."""
    verifier = Verifier(ruleset, mode, seed)
    verifier.feed(log, trace)
    return verifier.finish(claimed_score)


class Verifier:
    """A replay in progress. However the log is cut into chunks, the verdict is the same."""

    def __init__(self, ruleset: Ruleset, mode: Mode, seed: bytes) -> None:
        self._decoder = Decoder()
        self._game = Game.start(ruleset, mode, seed)
        self._falling = self._game.falling_pair()
        self._rejection: Rejection | None = None
        # Each is a count and a total length. A pause counts only once a lock follows it.
        self._pauses_seen = self._pauses_counted = (0, 0)
        self._keys_since_lock = 0
        self._pressed_since_lock: frozenset[Key] = frozenset()
        self._locked_size = 0

    @property
    def game(self) -> Game:
        """The game after the last lock that was legal."""
        return self._game

    @property
    def pairs(self) -> int:
        return self._game.pairs

    @property
    def candy_drops(self) -> int:
        return self._game.candy_drops

    @property
    def pending_candy(self) -> int:
        return self._game.pending_candy

    @property
    def last_lock_ms(self) -> int:
        return self._game.last_lock_ms

    @property
    def locked_size(self) -> int:
        """The log's length up to and including the last legal lock, or 0."""
        return self._locked_size

    def copy(self) -> "Verifier":
        """An independent verifier in the same state, at the same small cost in any run."""
        twin = copy.copy(self)
        twin._decoder = copy.copy(self._decoder)
        twin._falling = copy.copy(self._falling)
        return twin

    def feed(
        self,
        data: bytes,
        trace: bytearray | None = None,
        *,
        on_turn: Callable[[Turn], object] | None = None,
    ) -> None:
        """Replay the next bytes. Each legal turn is appended to `trace` and shown to `on_turn`."""
        if self._rejection and self._rejection.reason == Reason.MALFORMED_LOG:
            return
        try:
            # Decoding goes on after an illegal lock, because damage anywhere comes first.
            for event in self._decoder.feed(data):
                if not self._rejection and (turn := self._apply(event, trace)) and on_turn:
                    on_turn(turn)
        except MalformedLog as error:
            self._rejection = rejections.malformed_log(error.offset, error.cause)

    def finish(self, claimed_score: int | None = None) -> Result | Rejection:
        """The verdict if the log ends here. More can still be fed afterwards."""
        if self._rejection and self._rejection.reason == Reason.MALFORMED_LOG:
            return self._rejection
        try:
            self._decoder.finish()
        except MalformedLog as error:
            return rejections.malformed_log(error.offset, error.cause)
        if self._rejection:
            return self._rejection
        if claimed_score is not None and claimed_score != self._game.score:
            return rejections.score_mismatch(claimed_score, self._game.score)
        return self._result()

    def _apply(self, event: Event, trace: bytearray | None) -> Turn | None:
        match event:
            case Press(at_ms, key):
                self._keys_since_lock += 1
                self._pressed_since_lock |= {key}
                if self._falling:
                    self._falling.press(key, at_ms)
            case Pause(_, length_ms):
                count, total_ms = self._pauses_seen
                self._pauses_seen = count + 1, total_ms + length_ms
            case Lock():
                self._rejection = self._foul(event) or self._input_mismatch(event)
                if not self._rejection:
                    return self._play(event, trace)
        return None

    def _foul(self, lock: Lock) -> Rejection | None:
        foul = self._game.foul(lock.placement, lock.at_ms)
        return foul and rejections.for_foul(foul, self._game, lock.placement, lock.at_ms)

    def _input_mismatch(self, lock: Lock) -> Rejection | None:
        falling = self._falling
        if self._decoder.kind == LogKind.PLACEMENT or falling is None:
            return None
        falling.advance(lock.at_ms)
        logged = (lock.at_ms, *lock.placement)
        replayed = None
        if falling.locked_at_ms is not None:
            replayed = (falling.locked_at_ms, *falling.position.placement)
        if replayed == logged:
            return None
        return rejections.input_mismatch(self._game.pairs + 1, logged, replayed)

    def _play(self, lock: Lock, trace: bytearray | None) -> Turn:
        turn = self._game.play(lock.placement, lock.at_ms)
        if trace is not None:
            trace += self._record(turn)
        self._game = turn.game
        self._falling = turn.game.falling_pair()
        self._pauses_counted = self._pauses_seen
        self._keys_since_lock = 0
        self._pressed_since_lock = frozenset()
        self._locked_size = self._decoder.decoded_size
        return turn

    def _record(self, turn: Turn) -> bytes:
        if self._decoder.kind == LogKind.INPUT:
            timed_by = timed_by_keys(self._pressed_since_lock)
        else:
            timed_by = timed_by_clock(self._game, turn)
        paused_ms = self._pauses_seen[1] - self._pauses_counted[1]
        return pack_record(
            self._game, turn, paused_ms=paused_ms, keys=self._keys_since_lock, timed_by=timed_by
        )

    def _result(self) -> Result:
        game, tally = self._game, self._game.tally
        pauses, paused_ms = self._pauses_counted
        return Result(
            score=game.score,
            pairs=game.pairs,
            ending=game.ending or Ending.QUIT,
            play_ms=game.last_lock_ms,
            pauses=pauses,
            paused_ms=paused_ms,
            chains=tally.chains,
            popped=tally.popped,
            melted=tally.melted,
            ripened=tally.ripened,
            all_clears=tally.all_clears,
            board=game.board.rows(),
        )
