"""What is forgiven when a broken client's runs are judged again: a wrong claim, and wrong keys."""

from typing import Final

from speedbonbon.replays.log import without_keys
from speedbonbon.replays.verdict import Reason

CLIENT_FAULTS: Final = (Reason.INPUT_MISMATCH, Reason.SCORE_MISMATCH)


def log_as_judged(log: bytes, forgiven: bool, first_reason: str | None) -> bytes:
    """A log is kept as it was sent. Keys that were right stay, because a board may ask for them."""
    return without_keys(log) if forgiven and first_reason == Reason.INPUT_MISMATCH else log
