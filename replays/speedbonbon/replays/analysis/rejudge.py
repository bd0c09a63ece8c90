"""What today's engine and a policy make of one archived run."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.replays.archive.columns import meets_sql
from speedbonbon.replays.fairplay.flags import Consequence, Measurement, judged
from speedbonbon.replays.fairplay.played_run import PlayedRun
from speedbonbon.replays.fairplay.policy import SIGNALS_VERSION, Policy, Rule
from speedbonbon.replays.fairplay.signal import Stage
from speedbonbon.replays.fairplay.signals import SIGNALS, measure, signals_of
from speedbonbon.replays.forgiving import log_as_judged
from speedbonbon.replays.verdict import Reason, Rejection, Result, Status
from speedbonbon.replays.verifier import verify

MODES: Final = {mode.value: mode for mode in Mode}
"""Quicker than calling `Mode`."""

_SAME_SIGNALS = f"{SIGNALS_VERSION}-"
_SERVER_REASONS = (Reason.FASTER_THAN_CLOCK, Reason.NOT_DEALT)
_SERVER_HOLDS = [name for name, signal in SIGNALS.items() if signal.rule is None]


class Outcome(NamedTuple):
    status: str
    reason: str | None = None
    score: int | None = None
    pairs: int | None = None
    longest_chain: int | None = None
    play_ms: int | None = None


class Stored(NamedTuple):
    """What judging needs of a row of `runs`."""

    run_id: str
    player_id: str
    standing: str
    ruleset: str
    mode: str
    seed: str
    log: bytes
    claimed_score: int | None
    forgiven: bool
    first_reason: str | None
    eligible: bool
    policy: str
    measured: Mapping[str, float | None]
    signals_flagged: list[str]


def figures_of(result: Result) -> tuple[int, int, int, int]:
    """As they end an `Outcome`."""
    return result.score, result.pairs, result.longest_chain, result.play_ms


def signals_change_nothing_sql(policy: Policy) -> str:
    """A condition on `runs`. Where it holds and the replay is as it was, so is the outcome."""
    met = [meets_sql(f"measured.{name}", rule) for name, rule in _acting_rules(policy).items()]
    return f"""
        policy = '{policy.fingerprint()}'
        OR (status = 'verified' AND starts_with(policy, '{_SAME_SIGNALS}')
            AND ({" OR ".join(["false", *met])}) IS NOT TRUE)
    """


class Rejudge:
    def __init__(self, rulesets: Mapping[str, Ruleset], policy: Policy) -> None:
        self._rulesets = rulesets
        self._policy_id = policy.fingerprint()
        self._policy = policy

    def __call__(self, run: Stored, before: Outcome) -> tuple[Outcome, list[str]]:
        """The run's outcome now, and the signals that hold or reject it."""
        if before.reason in _SERVER_REASONS:
            return before, []
        log = log_as_judged(run.log, run.forgiven, run.first_reason)
        game = self._rulesets[run.ruleset], MODES[run.mode], bytes.fromhex(run.seed), log
        result = verify(*game, run.claimed_score)
        if isinstance(result, Rejection):
            return Outcome(Status.REJECTED, result.reason), []
        figures = figures_of(result)
        same_game = figures == before[2:]
        if same_game and run.policy == self._policy_id:
            return before, []  # Stored values are rounded, so they could only blur this.

        measured = run.measured
        if not (same_game and run.policy.startswith(_SAME_SIGNALS)):
            measured = _measured_again(measured, *game)
        values = {**measured, **{name: 1 for name in run.signals_flagged if name in _SERVER_HOLDS}}
        flags = self._policy.flags(
            Measurement(signal, value, "") for signal, value in values.items() if value is not None
        )
        status, outcome = judged(result, flags, eligible=run.eligible)
        acting = [flag.signal for flag in flags if flag.action is not Consequence.RECORD]
        if isinstance(outcome, Rejection):
            return Outcome(status, outcome.reason), acting
        return Outcome(status, None, *figures), acting if status is Status.HELD else []


def _acting_rules(policy: Policy) -> dict[str, Rule]:
    return {name: rule for name, rule in policy.rules().items() if rule.action != "record"}


def _measured_again(
    stored: Mapping[str, float | None], ruleset: Ruleset, mode: Mode, seed: bytes, log: bytes
) -> dict[str, float | None]:
    """The signals that need the server keep their values."""
    trace = bytearray()
    verify(ruleset, mode, seed, log, trace=trace)
    # The server takes the costly signals only at the top of the boards.
    was_screened = any(stored.get(signal.name) is not None for signal in signals_of(Stage.TOP))
    stages = (Stage.LOG, Stage.TOP) if was_screened else (Stage.LOG,)
    found = measure(PlayedRun(ruleset, mode, seed, log, trace), *stages)
    outdated = dict.fromkeys(signal.name for signal in signals_of(*stages))
    return {**stored, **outdated} | {each.signal: each.value for each in found}
