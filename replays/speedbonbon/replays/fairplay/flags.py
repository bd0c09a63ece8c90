"""What a signal reports, and what that means for a run."""

from enum import StrEnum
from typing import NamedTuple

import msgspec


class Measurement(NamedTuple):
    signal: str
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

    signal: str
    action: Consequence
    value: float
    evidence: str
    other_run_id: str = ""
