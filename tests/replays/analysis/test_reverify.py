import msgspec
import pytest

from speedbonbon.replays import Reason
from speedbonbon.replays.analysis.reverify import reverify
from speedbonbon.replays.analysis.snapshot import run_files
from speedbonbon.replays.fairplay.flags import Consequence, Flag
from speedbonbon.replays.fairplay.policy import Policy
from speedbonbon.replays.rhythms import Fixed
from tests.replays.archive.rows import archived, game, put

TRIAL = msgspec.convert({"slow_motion": {"threshold": 0.1}}, Policy)
NO_RESULT = dict.fromkeys(("score", "pairs", "longest_chain", "play_ms"))
CLOCK_HOLD = (Flag("server_clock", Consequence.HOLD, 9, ""),)


@pytest.fixture
def changes(folder, writer):
    def of(*runs, policy=TRIAL, jobs=None):
        put(writer, runs)
        findings = reverify(folder, run_files(folder), policy, jobs)
        return {
            change.run_id: (change.after.status, change.after.reason, change.signals)
            for found in findings
            for change in found.changes
        }

    return of


def test_a_trial_policy_weighs_the_stored_measurements(changes):
    assert changes(
        archived(1, measured={"slow_motion": 0.1}),
        archived(2, measured={"slow_motion": 0.09}),
        archived(3, measured={"slow_motion": 0.2}, eligible=False),
        archived(4, measured={"seed_shopping": 99}),
        archived(5, measured={"machine_rhythm": 0.2}, status="held"),
        jobs=2,
    ) == {"run-1": ("held", None, ["slow_motion"]), "run-5": ("verified", None, [])}


def test_what_only_the_server_could_see_stays(changes):
    assert not changes(
        archived(1, status="rejected", reason=Reason.FASTER_THAN_CLOCK, **NO_RESULT),
        archived(2, status="rejected", reason=Reason.NOT_DEALT, **NO_RESULT),
        archived(3, status="held", flags=CLOCK_HOLD),
        archived(4, status="held", measured={"fast_forward": 60}, policy="0-old"),
    )


def test_an_engine_that_judged_otherwise_is_corrected(changes):
    assert changes(
        archived(1, score=1),
        archived(2, status="rejected", reason=Reason.TOO_LATE, **NO_RESULT),
        archived(3, claimed_score=1),
        archived(4, claimed_score=1, status="rejected", reason=Reason.SCORE_MISMATCH, **NO_RESULT),
        policy=Policy(),
    ) == {
        "run-1": ("verified", None, []),
        "run-2": ("verified", None, []),
        "run-3": ("rejected", "SCORE_MISMATCH", []),
    }


def test_signals_of_another_version_are_measured_again(changes):
    steady, unsteady = game(rhythm=Fixed()), {"machine_rhythm": 0.5}
    assert changes(
        archived(1, steady, measured=unsteady, policy="0-old"),
        archived(2, steady, measured=unsteady),
    ) == {"run-1": ("held", None, ["machine_rhythm"])}


def test_a_policy_can_turn_a_rejection_for_speed_into_a_hold(changes):
    run = archived(
        1, game(rhythm=Fixed(10)), status="rejected", reason=Reason.INHUMAN_SPEED, **NO_RESULT
    )
    assert not changes(run)
    lenient = msgspec.convert(
        {"inhuman_speed": {"action": "hold"}, "machine_rhythm": {"action": "record"}}, Policy
    )
    assert changes(run, policy=lenient) == {"run-1": ("held", None, ["inhuman_speed"])}


def test_rounding_changes_nothing_under_the_same_policy(changes):
    run = archived(1, measured={"slow_motion": Policy().slow_motion.threshold})
    assert not changes(run, policy=Policy())
