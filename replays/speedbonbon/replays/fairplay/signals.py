"""What a signal reports. Each signal's function returns None when it has too little data."""

from enum import StrEnum
from typing import NamedTuple

import msgspec


class Signal(StrEnum):
    INHUMAN_SPEED = "inhuman_speed"
    MACHINE_RHYTHM = "machine_rhythm"
    SLOW_MOTION = "slow_motion"
    FAST_FORWARD = "fast_forward"
    COPIED_DAILY = "copied_daily"
    ADVICE_AGREEMENT = "advice_agreement"
    SEED_SHOPPING = "seed_shopping"
    # These two are facts rather than measurements, so no policy sets them.
    SERVER_CLOCK = "server_clock"
    RETURNED_ATTEMPT = "returned_attempt"


class Measurement(NamedTuple):
    signal: Signal
    value: float
    evidence: str
    """A sentence for a moderator."""
    other_run_id: str = ""


class Consequence(StrEnum):
    RECORD = "record"
    HOLD = "hold"
    REJECT = "reject"


class Flag(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """A measurement that is past its threshold."""

    signal: Signal
    action: Consequence
    value: float
    evidence: str
    other_run_id: str = ""
