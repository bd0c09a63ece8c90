"""What a replay comes to: a result, or a rejection."""

from enum import StrEnum
from typing import Final

import msgspec

from speedbonbon.engine.game import Ending


class Status(StrEnum):
    VERIFIED = "verified"
    HELD = "held"
    REJECTED = "rejected"


class Reason(StrEnum):
    MALFORMED_LOG = "MALFORMED_LOG"
    MOVE_AFTER_END = "MOVE_AFTER_END"
    TOO_EARLY = "TOO_EARLY"
    TOO_LATE = "TOO_LATE"
    UNREACHABLE = "UNREACHABLE"
    INPUT_MISMATCH = "INPUT_MISMATCH"
    SCORE_MISMATCH = "SCORE_MISMATCH"
    # Only a server gives these.
    FASTER_THAN_CLOCK = "FASTER_THAN_CLOCK"
    NOT_DEALT = "NOT_DEALT"
    INHUMAN_SPEED = "INHUMAN_SPEED"
    # Only a duel gets these.
    UNFINISHED = "UNFINISHED"
    WINNER_MISMATCH = "WINNER_MISMATCH"


DUEL_ONLY_REASONS: Final = (Reason.UNFINISHED, Reason.WINNER_MISMATCH)


class Result(msgspec.Struct, frozen=True):
    """A valid replay. Entry `i` of `chains` counts the turns with `i + 1` steps."""

    score: int
    pairs: int
    ending: Ending
    play_ms: int
    pauses: int
    paused_ms: int
    chains: tuple[int, ...]
    popped: int
    melted: int
    ripened: int
    all_clears: int
    board: tuple[str, ...]

    @property
    def longest_chain(self) -> int:
        return len(self.chains)


class Rejection(msgspec.Struct, frozen=True):
    """An impossible replay: why, at which pair (from 1) if at any, and in a player's words."""

    reason: Reason
    pair: int | None
    message: str
