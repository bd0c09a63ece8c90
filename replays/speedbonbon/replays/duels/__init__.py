"""Duels: record one, or get the verdict on one.

The names below are the stable interface. The modules behind them may change.
"""

from speedbonbon.replays.duels.recorder import DuelRecorder
from speedbonbon.replays.duels.records import duel_record
from speedbonbon.replays.duels.replay import Contestant, DuelReplay, SetLogs
from speedbonbon.replays.duels.verdict import DuelRejection, DuelResult
from speedbonbon.replays.duels.verifier import verify_duel

__all__ = [
    "Contestant",
    "DuelRecorder",
    "DuelRejection",
    "DuelReplay",
    "DuelResult",
    "SetLogs",
    "duel_record",
    "verify_duel",
]
