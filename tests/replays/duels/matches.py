"""Simulated matches."""

from functools import cache

from speedbonbon.engine import CLASSIC_1
from speedbonbon.engine.computer import Level
from speedbonbon.engine.duel import HouseRules
from speedbonbon.replays.duels import Contestant
from speedbonbon.replays.duels.simulated import simulate_duel
from tests.replays.players import numbered_seed


@cache
def _played(number, levels, house_rules):
    return simulate_duel(CLASSIC_1, house_rules, numbered_seed(number), levels)


def match(first="a", second="b", number=0, levels=(Level.STRONG, Level.EASY), **house_rules):
    """Each seat is a player's id or a computer's level."""
    seats = (
        Contestant(computer=who) if isinstance(who, Level) else Contestant(who)
        for who in (first, second)
    )
    return _played(number, levels, HouseRules(**house_rules)).replay(*seats)


def share_won(level, below, matches, **house_rules):
    """They change seats with each match."""
    won = 0
    for number in range(matches):
        seat = number % 2
        levels = (below, level) if seat else (level, below)
        played = simulate_duel(CLASSIC_1, HouseRules(**house_rules), numbered_seed(number), levels)
        won += played.duel.winner == seat
    return won / matches
