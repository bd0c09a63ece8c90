import pytest
from hypothesis import given
from hypothesis import strategies as st

from speedbonbon.engine import CLASSIC_1, Ending, IllegalLock, Key, Mode, Placement, Rotation
from speedbonbon.replays import LogKind, Recorder, Result, verify
from speedbonbon.replays.log import MAX_NUMBER, Lock, Pause, Press, decode
from tests.engine.helpers import SEED
from tests.replays.helpers import perform, scripts, setups

MIDDLE = Placement(2, Rotation.ABOVE)


@pytest.fixture
def recorder():
    return Recorder(CLASSIC_1, Mode.ENDLESS, SEED)


def events_of(recorder):
    return decode(recorder.log)[1]


@given(setups, st.sampled_from(LogKind), scripts)
def test_any_recorded_game_verifies(setup, kind, script):
    recorder = perform(Recorder(*setup, kind), script)
    result = verify(*setup, recorder.log, recorder.score)
    assert isinstance(result, Result)
    assert (result.pairs, result.board) == (recorder.game.pairs, recorder.game.board.rows())


def test_a_clock_that_runs_backward_is_held(recorder):
    recorder.press(Key.LEFT, 100.9)
    recorder.press(Key.RIGHT, 40)
    assert events_of(recorder) == [Press(100, Key.LEFT), Press(100, Key.RIGHT)]


def test_a_lock_has_the_time_of_the_engine_and_not_of_the_frame(recorder):
    recorder.advance(6566)
    assert events_of(recorder) == [Lock(11 * 550 + 500, MIDDLE)]


def test_keys_between_pairs_are_discarded(recorder):
    recorder.press(Key.DROP, 10)
    recorder.press(Key.DROP, 159)
    assert recorder.falling is None
    assert events_of(recorder) == [Press(10, Key.DROP), Lock(10, MIDDLE)]


def test_hiding_the_tab_during_a_pause_is_the_same_pause(recorder):
    recorder.advance(200)
    recorder.pause(1000)
    recorder.press(Key.DROP, 99_000)
    recorder.pause(2000)
    recorder.resume(4000)
    recorder.resume(5000)
    assert events_of(recorder) == [Pause(200, 3000)]


@pytest.mark.parametrize(("resumed_ms", "length_ms"), [(-5, 0), (1e12, MAX_NUMBER)])
def test_the_length_of_a_pause_is_clamped(recorder, resumed_ms, length_ms):
    recorder.pause(0)
    recorder.resume(resumed_ms)
    assert events_of(recorder) == [Pause(0, length_ms)]


def test_nothing_is_logged_after_the_end(recorder):
    recorder.advance(1e12)
    log = recorder.log
    recorder.press(Key.LEFT, 2e12)
    recorder.pause(0)
    recorder.resume(1)
    assert (recorder.game.ending, recorder.log) == (Ending.TOPPED_OUT, log)


def test_a_client_with_its_own_motion_locks_directly():
    recorder = Recorder(CLASSIC_1, Mode.ENDLESS, SEED, LogKind.PLACEMENT)
    recorder.lock(MIDDLE, 11_000)
    with pytest.raises(IllegalLock, match="not appeared"):
        recorder.lock(MIDDLE, 11_001)
    assert events_of(recorder) == [Lock(11_000, MIDDLE)]


def test_an_input_log_takes_no_direct_lock(recorder):
    with pytest.raises(ValueError, match="only keys"):
        recorder.lock(MIDDLE, 10)
