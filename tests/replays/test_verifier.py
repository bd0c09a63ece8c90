import base64
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from speedbonbon.engine import CLASSIC_1, Key, Mode, Placement, Rotation
from speedbonbon.replays import LogKind, Reason, Recorder, Rejection, Result, Verifier, verify
from speedbonbon.replays.log import Lock, Pause, Press, decode, encode
from tests.engine.helpers import SEED
from tests.replays.helpers import CASES, perform, scripts, setups

MIDDLE = Placement(2, Rotation.ABOVE)


def verdict_on(kind, *events, claimed_score=None, suffix=b""):
    return verify(CLASSIC_1, Mode.ENDLESS, SEED, encode(kind, events) + suffix, claimed_score)


@st.composite
def spoiled_games(draw):
    """A recorded game in which up to two stretches of bytes are replaced."""
    setup = draw(setups)
    log = bytearray(perform(Recorder(*setup, draw(st.sampled_from(LogKind))), draw(scripts)).log)
    for _ in range(draw(st.integers(0, 2))):
        start = len(log) - draw(st.integers(0, len(log)))
        log[start : start + draw(st.integers(0, 2))] = draw(st.binary(max_size=2))
    return setup, bytes(log)


@given(setups, st.sampled_from([b"", *(kind.header for kind in LogKind)]), st.binary(max_size=200))
def test_any_bytes_get_a_verdict(setup, header, body):
    assert isinstance(verify(*setup, header + body), Result | Rejection)


@given(spoiled_games(), st.lists(st.integers(0, 300), max_size=12))
def test_chunks_copies_and_early_verdicts_change_nothing(game, cuts):
    setup, log = game
    verifier = Verifier(*setup)
    for start, stop in pairwise([0, *sorted(cuts), None]):
        verifier.feed(log[start:stop])
        assert verifier.finish() == verify(*setup, log[:stop])
        original, verifier = verifier, verifier.copy()
        original.feed(bytes([Key.LEFT, 0xFD, 0x7F, 0x07, 0x08]))


def test_a_log_can_be_fed_byte_by_byte():
    case = CASES["3-played"]
    verifier = Verifier(CLASSIC_1, Mode(case["mode"]), bytes.fromhex(case["seed"]))
    for byte in base64.b64decode(case["log"]):
        verifier.feed(bytes([byte]))
    assert verifier.finish().score == case["expect"]["result"]["score"]


@given(setups, scripts)
def test_an_input_log_and_its_placement_log_agree(setup, script):
    log = perform(Recorder(*setup), script).log
    without_keys = [event for event in decode(log)[1] if not isinstance(event, Press)]
    assert verify(*setup, encode(LogKind.PLACEMENT, without_keys)) == verify(*setup, log)


def test_damage_anywhere_comes_before_an_earlier_foul():
    locks = Lock(0, MIDDLE), Lock(149, MIDDLE), Lock(900, MIDDLE)
    assert verdict_on(LogKind.PLACEMENT, *locks) == Rejection(
        Reason.TOO_EARLY, 2, "Pair 2 locked at 149 ms, but it did not appear until 150 ms."
    )
    assert verdict_on(LogKind.PLACEMENT, *locks, suffix=b"\x07") == Rejection(
        Reason.MALFORMED_LOG,
        None,
        "The move log is damaged at byte 12: the last event is cut short.",
    )


def test_a_mismatch_tells_what_the_keys_did():
    assert verdict_on(LogKind.INPUT, Lock(9, MIDDLE)).message.endswith("leave it still in play.")
    verdict = verdict_on(LogKind.INPUT, Press(5, Key.LEFT), Press(8, Key.DROP), Lock(9, MIDDLE))
    assert verdict.message.endswith("its keys lock it at 8 ms in column 1 (partner above).")


def test_a_claim_of_0_is_a_claim():
    case = CASES["all-clear-at-10"]
    replay = CLASSIC_1, Mode.DAILY, bytes.fromhex(case["seed"]), base64.b64decode(case["log"])
    assert verify(*replay).score == 2400
    assert verify(*replay, claimed_score=0).reason == Reason.SCORE_MISMATCH


def test_only_pauses_before_the_last_lock_count():
    result = verdict_on(LogKind.PLACEMENT, Pause(5, 70), Lock(5, MIDDLE), Pause(5, 900))
    assert (result.pauses, result.paused_ms, result.play_ms) == (1, 70, 5)


def test_a_verdict_does_not_depend_on_what_else_is_verified():
    def score(name):
        case = CASES[name]
        seed, log = bytes.fromhex(case["seed"]), base64.b64decode(case["log"])
        return verify(CLASSIC_1, Mode(case["mode"]), seed, log).score

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(score, ["3-played", "23-played"] * 8)) == [16090, 16610] * 8
