import base64

import pytest

from speedbonbon.engine import CLASSIC_1, Key, Mode, Placement, Rotation
from speedbonbon.engine.planes import board_hash
from speedbonbon.replays import LogKind, Verifier, python_verifier, verify
from speedbonbon.replays.log import MAX_NUMBER, Lock, Pause, Press, encode
from speedbonbon.replays.trace import read_trace
from speedbonbon.replays.trace_record import TimedBy
from tests.engine.helpers import SEED
from tests.replays.helpers import CASES

MIDDLE = Placement(2, Rotation.ABOVE)

with_both = pytest.mark.parametrize(
    "make", [Verifier, python_verifier.Verifier], ids=["default", "python"]
)


def fed(make, log):
    verifier, trace = make(CLASSIC_1, Mode.ENDLESS, SEED), bytearray()
    verifier.feed(log, trace)
    return verifier, read_trace(trace)


@with_both
def test_a_record_tells_what_led_to_its_lock(make):
    first = Press(10, Key.LEFT), Pause(10, 70), Press(20, Key.TURN_RIGHT), Press(30, Key.DROP)
    events = *first, Lock(30, Placement(1, Rotation.RIGHT)), Press(200, Key.DROP), Lock(200, MIDDLE)
    _, records = fed(make, encode(LogKind.INPUT, [*events, Pause(300, 5)]))
    fields = ["appears_ms", "lock_ms", "paused_ms", "keys", "placement"]
    assert records[fields].tolist() == [(0, 30, 70, 3, 5), (180, 200, 0, 1, 8)]


@with_both
@pytest.mark.parametrize(
    ("kind", "keys", "lock_ms", "timed_by"),
    [
        (LogKind.INPUT, [Key.DROP], 0, TimedBy.PLAYER),
        (LogKind.INPUT, [Key.DOWN, Key.DROP], 0, TimedBy.EITHER),
        (LogKind.INPUT, [Key.DOWN] * 11, 500, TimedBy.TIMER),
        (LogKind.PLACEMENT, [], 499, TimedBy.PLAYER),
        (LogKind.PLACEMENT, [], 500, TimedBy.EITHER),
        (LogKind.PLACEMENT, [], 10 * 550 + 499, TimedBy.EITHER),
        (LogKind.PLACEMENT, [], 10 * 550 + 500, TimedBy.TIMER),
    ],
)
def test_a_record_tells_what_timed_its_lock(make, kind, keys, lock_ms, timed_by):
    _, records = fed(make, encode(kind, [*(Press(0, key) for key in keys), Lock(lock_ms, MIDDLE)]))
    assert records["timed_by"].tolist() == [timed_by]


@with_both
def test_keys_and_pauses_saturate(make):
    events = [*[Pause(0, MAX_NUMBER)] * 17, *[Press(0, Key.DROP)] * 2**16, Lock(0, MIDDLE)]
    verifier, records = fed(make, encode(LogKind.INPUT, events))
    assert records[["paused_ms", "keys"]].tolist() == [(2**32 - 1, 255)]
    assert verifier.finish().paused_ms == 17 * MAX_NUMBER


@with_both
def test_progress_and_trace_stop_at_the_last_legal_lock(make):
    legal = [Lock(5, MIDDLE), Lock(400, MIDDLE)]
    log = encode(LogKind.PLACEMENT, [*legal, Pause(400, 9), Lock(401, MIDDLE), Lock(900, MIDDLE)])
    verifier, records = fed(make, log)
    assert (verifier.pairs, verifier.last_lock_ms, len(records)) == (2, 400, 2)
    assert verifier.locked_size == len(encode(LogKind.PLACEMENT, legal))
    assert fed(make, LogKind.PLACEMENT.header)[0].locked_size == 0


def test_the_records_are_the_turns_of_the_game():
    case = CASES["2-played"]
    replay = CLASSIC_1, Mode(case["mode"]), bytes.fromhex(case["seed"])
    log, trace, turns = base64.b64decode(case["log"]), bytearray(), []
    result = verify(*replay, log, trace=trace)
    python_verifier.Verifier(*replay).feed(log, on_turn=turns.append)

    records = read_trace(trace)
    for field, total in [("points", "score"), ("popped", "popped"), ("melted", "melted")]:
        assert records[field].sum() == getattr(result, total) > 0
    assert records["steps"].max() == result.longest_chain
    assert records["colours"].max() > 1
    assert records["candy_dropped"].tolist() == [turn.candy_dropped for turn in turns]
    assert records["board_hash"].tolist() == [board_hash(turn.game.board) for turn in turns]


def test_a_trace_can_grow_after_it_was_read():
    verifier, trace = Verifier(CLASSIC_1, Mode.ENDLESS, SEED), bytearray()
    log = encode(LogKind.PLACEMENT, [Lock(5, MIDDLE), Lock(400, MIDDLE)])
    verifier.feed(log[:-1], trace)
    early = read_trace(trace)
    verifier.feed(log[-1:], trace)
    assert (len(early), len(read_trace(trace))) == (1, 2)
