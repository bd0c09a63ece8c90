"""A player's totals and streaks."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date
from typing import NamedTuple

from speedbonbon.engine.ruleset import Mode
from speedbonbon.engine.tally import added_chains
from speedbonbon.replays.duels.replay import DUEL, AnyMode
from speedbonbon.service.base.days import ONE_DAY
from speedbonbon.service.boards.standings import Standing, Standings
from speedbonbon.service.boards.summaries import Summary, as_revised


class Totals(NamedTuple):
    runs: Counter[AnyMode]
    duels: int
    best_daily_score: int
    chains: tuple[int, ...]
    pairs: int
    play_ms: int
    all_clears: int
    daily_streak: int
    longest_daily_streak: int


def totals_of(history: Iterable[Summary], standings: Standings, today: date) -> Totals:
    standing = (Standing.RANKED, Standing.UNRANKED)
    counted = [run for run in as_revised(history, standings) if standings.of(run) in standing]
    runs = [run for run in counted if run.mode != DUEL]
    dailies = [run for run in runs if run.mode is Mode.DAILY and run.eligible]
    streaks = _streaks({run.day for run in dailies})
    return Totals(
        runs=Counter(run.mode for run in runs),
        duels=len(counted) - len(runs),
        best_daily_score=max((run.score for run in dailies), default=0),
        chains=added_chains(run.chains for run in runs),
        pairs=sum(run.pairs for run in runs),
        play_ms=sum(run.play_ms for run in runs),
        all_clears=sum(run.all_clears for run in runs),
        # A streak lives on while today's daily can still be played.
        daily_streak=streaks.get(today) or streaks.get(today - ONE_DAY, 0),
        longest_daily_streak=max(streaks.values(), default=0),
    )


def _streaks(days: Collection[date]) -> dict[date, int]:
    """The length of the streak up to each day."""
    streaks: dict[date, int] = {}
    for day in sorted(days):
        streaks[day] = streaks.get(day - ONE_DAY, 0) + 1
    return streaks
