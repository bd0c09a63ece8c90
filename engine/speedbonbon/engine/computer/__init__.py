"""The three computer players. The same position, level and seed give the same placement."""

from speedbonbon.engine.computer.choice import SEARCHES_ON_KERNEL, best_placements, choose
from speedbonbon.engine.computer.levels import Level
from speedbonbon.engine.computer.view import View

__all__ = ["SEARCHES_ON_KERNEL", "Level", "View", "best_placements", "choose"]
