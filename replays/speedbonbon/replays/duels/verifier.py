"""The verdict on a match: every log is read first, and then the locks are taken in time order."""

from collections.abc import Callable, Iterator, Sequence

from speedbonbon.engine.duel import Duel, DuelTurn
from speedbonbon.engine.duel.sets import SeatLock
from speedbonbon.engine.game import Foul, IllegalLock
from speedbonbon.replays import rejections
from speedbonbon.replays.duels.replay import DuelReplay
from speedbonbon.replays.duels.verdict import DuelRejection, DuelResult, result_of
from speedbonbon.replays.log import Lock, LogKind, MalformedLog, decode
from speedbonbon.replays.verdict import Reason, Rejection

OnTurn = Callable[[DuelTurn], object]


class _Rejected(Exception):
    def __init__(self, set_number: int, seat: int | None, cause: Rejection) -> None:
        place = f"Set {set_number}" if seat is None else f"Set {set_number}, seat {seat}"
        message = f"{place}: {cause.message}"
        self.rejection = DuelRejection(cause.reason, set_number, seat, cause.pair, message)


def verify_duel(replay: DuelReplay, *, on_turn: OnTurn | None = None) -> DuelResult | DuelRejection:
    """Any logs get a verdict. Each legal turn is shown to `on_turn`."""
    try:
        return _result(replay, on_turn)
    except _Rejected as rejected:
        return rejected.rejection


def _result(replay: DuelReplay, on_turn: OnTurn | None) -> DuelResult:
    sets = [
        (seed, sorted(_locks(number, logs), key=lambda lock: lock[:2]))
        for number, (seed, logs) in enumerate(replay.sets, 1)
    ]
    duel = Duel(replay.ruleset, replay.house_rules)
    for number, (seed, locks) in enumerate(sets, 1):
        if duel.winner is not None:
            message = f"The match had ended with set {number - 1}."
            raise _Rejected(number, None, Rejection(Reason.MOVE_AFTER_END, None, message))
        duel = _played(duel.start_set(seed), locks, on_turn)
    if duel.winner is None:
        needed = replay.house_rules.sets_to_win
        message = (
            f"This set is missing: the match stands {duel.sets_won(0)}:{duel.sets_won(1)}, "
            f"and it takes {needed} to win."
        )
        raise _Rejected(len(sets) + 1, None, Rejection(Reason.UNFINISHED, None, message))
    if (claimed := replay.claimed_winner) is not None and claimed != duel.winner:
        pair = duel.seats[claimed].pairs
        message = f"This seat is claimed as the winner, but it lost the match with pair {pair}."
        raise _Rejected(len(sets), claimed, Rejection(Reason.WINNER_MISMATCH, pair, message))
    return result_of(duel, duel.winner, replay.seats)


def _locks(set_number: int, logs: Sequence[bytes]) -> Iterator[SeatLock]:
    for seat, log in enumerate(logs):
        try:
            kind, events = decode(log)
        except MalformedLog as error:
            cause = rejections.malformed_log(error.offset, error.cause)
            raise _Rejected(set_number, seat, cause) from None
        locks = [event for event in events if isinstance(event, Lock)]
        if kind != LogKind.PLACEMENT or len(locks) < len(events):
            message = "A duel's log must be a placement log without a pause."
            raise _Rejected(set_number, seat, Rejection(Reason.MALFORMED_LOG, None, message))
        yield from (SeatLock(at_ms, seat, placement) for at_ms, placement in locks)


def _played(duel: Duel, locks: Sequence[SeatLock], on_turn: OnTurn | None) -> Duel:
    for index, lock in enumerate(locks):
        due = duel.current.next_time_out
        if due and due[:2] < lock[:2] and not duel.current.is_over:
            late = next((later for later in locks[index:] if later.seat == due.seat), None)
            raise _foul(duel, late, Foul.TOO_LATE) if late else _missing(duel, due)
        try:
            turn = duel.lock(lock.seat, lock.placement, lock.at_ms)
        except IllegalLock as illegal:
            raise _foul(duel, lock, illegal.foul) from None
        if on_turn:
            on_turn(turn)
        duel = turn.duel
    current = duel.current
    # A time-out in the set's last millisecond is missed only if it would have made a draw.
    due = current.next_time_out
    if due and (not current.is_over or current.after(due)[0].winner is None):
        raise _missing(duel, due)
    return duel


def _foul(duel: Duel, lock: SeatLock, foul: Foul) -> _Rejected:
    seat = duel.seats[lock.seat]
    if foul is Foul.MOVE_AFTER_END:
        pair, end_ms = seat.pairs + 1, duel.current.play_ms
        message = f"Pair {pair} locked at {lock.at_ms} ms, but the set had ended at {end_ms} ms."
        cause = Rejection(Reason.MOVE_AFTER_END, pair, message)
    else:
        cause = rejections.for_foul(foul, seat, lock.placement, lock.at_ms)
    return _Rejected(len(duel.sets), lock.seat, cause)


def _missing(duel: Duel, due: SeatLock) -> _Rejected:
    pair = duel.seats[due.seat].pairs + 1
    message = f"The log ends before pair {pair}, which had to lock by {due.at_ms} ms."
    return _Rejected(len(duel.sets), due.seat, Rejection(Reason.UNFINISHED, pair, message))
