"""Each signal's threshold, and what happens to a run that is past it."""

import hashlib
from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal

import msgspec

from speedbonbon.replays.fairplay.signals import Consequence, Flag, Measurement

SIGNALS_VERSION = 1
"""Part of a policy's id. It goes up when a signal comes to measure something else."""

_Threshold = Annotated[float, msgspec.Meta(ge=0, le=1e9)]


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A statistic can be wrong about a person, so it may hold a run but never reject it."""

    low_is_suspect: ClassVar[bool] = False

    threshold: _Threshold
    action: Literal["record", "hold"] = "hold"

    def is_met_by(self, value: float) -> bool:
        return value < self.threshold if self.low_is_suspect else value >= self.threshold


class InhumanSpeed(Rule, frozen=True):
    low_is_suspect = True

    # Only what is impossible may reject, so this can be lowered but not raised.
    threshold: Annotated[float, msgspec.Meta(ge=0, le=30)] = 30
    action: Literal["record", "hold", "reject"] = "reject"  # type: ignore[assignment]


class MachineRhythm(Rule, frozen=True):
    low_is_suspect = True

    threshold: _Threshold = 0.14


class SlowMotion(Rule, frozen=True):
    threshold: _Threshold = 0.4


class FastForward(Rule, frozen=True):
    threshold: _Threshold = 5


class CopiedDaily(Rule, frozen=True):
    threshold: _Threshold = 2


class AdviceAgreement(Rule, frozen=True):
    threshold: _Threshold = 0.65


class SeedShopping(Rule, frozen=True):
    threshold: _Threshold = 10
    action: Literal["record"] = "record"


class Policy(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A rule for each `Signal` that measures, under that signal's name."""

    inhuman_speed: InhumanSpeed = InhumanSpeed()
    machine_rhythm: MachineRhythm = MachineRhythm()
    slow_motion: SlowMotion = SlowMotion()
    fast_forward: FastForward = FastForward()
    copied_daily: CopiedDaily = CopiedDaily()
    advice_agreement: AdviceAgreement = AdviceAgreement()
    seed_shopping: SeedShopping = SeedShopping()

    def fingerprint(self) -> str:
        """Stored with each verdict, to tell which policy gave it."""
        rules = [(rule.action, float(rule.threshold)) for rule in msgspec.structs.astuple(self)]
        return f"{SIGNALS_VERSION}-{hashlib.sha256(repr(rules).encode()).hexdigest()[:8]}"

    def flags(self, measurements: Iterable[Measurement]) -> list[Flag]:
        flags = []
        for signal, value, evidence, other_run_id in measurements:
            rule: Rule = getattr(self, signal)
            if rule.is_met_by(value):
                flags.append(Flag(signal, Consequence(rule.action), value, evidence, other_run_id))
        return flags
