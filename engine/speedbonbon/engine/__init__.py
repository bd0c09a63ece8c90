"""The rules of Speedbonbon. Pure: no I/O, no clock, no global state.

The names below are the stable interface. The modules behind them may change.
"""

from typing import Final

from speedbonbon.engine.board import Board
from speedbonbon.engine.chain import Chain, resolve
from speedbonbon.engine.game import Ending, Game, IllegalLock
from speedbonbon.engine.motion import Key
from speedbonbon.engine.pieces import Placement, Rotation
from speedbonbon.engine.ruleset import CLASSIC_1, Mode, Ruleset
from speedbonbon.engine.search import SearchBoard, search_board

ENGINE_VERSION: Final = "1"
"""Stored with each result. It goes up with any change that could alter a verdict."""

__all__ = [
    "CLASSIC_1",
    "ENGINE_VERSION",
    "Board",
    "Chain",
    "Ending",
    "Game",
    "IllegalLock",
    "Key",
    "Mode",
    "Placement",
    "Rotation",
    "Ruleset",
    "SearchBoard",
    "resolve",
    "search_board",
]
