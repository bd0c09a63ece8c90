"""Duels. The names below are the stable interface. The modules behind them may change."""

from speedbonbon.engine.duel.computer import choose_at
from speedbonbon.engine.duel.ladder import LadderPoints
from speedbonbon.engine.duel.match import Duel, DuelTurn
from speedbonbon.engine.duel.rules import Heat, HouseRules

__all__ = ["Duel", "DuelTurn", "Heat", "HouseRules", "LadderPoints", "choose_at"]
