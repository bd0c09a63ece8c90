"""Move logs: record one, or get the verdict on one.

The names below are the stable interface. The modules behind them may change.
"""

from speedbonbon.replays.log import LogKind
from speedbonbon.replays.recorder import Recorder
from speedbonbon.replays.verdict import Reason, Rejection, Result
from speedbonbon.replays.verifier import Verifier, verify

__all__ = ["LogKind", "Reason", "Recorder", "Rejection", "Result", "Verifier", "verify"]
