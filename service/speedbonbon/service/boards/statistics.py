"""Players' totals and streaks. They are added up once, and from then on kept running."""

import asyncio
from collections import Counter, OrderedDict
from dataclasses import dataclass, field
from datetime import date

from speedbonbon.engine.ruleset import Mode
from speedbonbon.engine.tally import added_chains
from speedbonbon.replays.duels.replay import DUEL, AnyMode
from speedbonbon.service.base.days import ONE_DAY
from speedbonbon.service.base.workers import yielding
from speedbonbon.service.boards.standings import Standing, Standings
from speedbonbon.service.boards.summaries import Summary, as_revised
from speedbonbon.service.boards.tables import Tables

_PLAYERS_KEPT = 50_000
_RUNS_BETWEEN_YIELDS = 32


@dataclass(slots=True)
class Totals:
    runs: Counter[AnyMode] = field(default_factory=Counter)
    duels: int = 0
    best_daily_score: int = 0
    chains: tuple[int, ...] = ()
    pairs: int = 0
    play_ms: int = 0
    all_clears: int = 0
    daily_days: set[date] = field(default_factory=set)

    def add(self, run: Summary, standing: Standing) -> None:
        if standing not in (Standing.RANKED, Standing.UNRANKED):
            return
        if run.mode == DUEL:
            self.duels += 1
            return
        self.runs[run.mode] += 1
        self.chains = added_chains((self.chains, run.chains))
        self.pairs += run.pairs
        self.play_ms += run.play_ms
        self.all_clears += run.all_clears
        if run.mode is Mode.DAILY and run.eligible:
            self.best_daily_score = max(self.best_daily_score, run.score)
            self.daily_days.add(run.day)

    def streaks(self, today: date) -> tuple[int, int]:
        """The current one, which lives on while today's daily can be played, and the longest."""
        up_to: dict[date, int] = {}
        for day in sorted(self.daily_days):
            up_to[day] = up_to.get(day - ONE_DAY, 0) + 1
        return up_to.get(today) or up_to.get(today - ONE_DAY, 0), max(up_to.values(), default=0)


class RunningTotals:
    def __init__(self, standings: Standings, tables: Tables) -> None:
        self._standings = standings
        self._tables = tables
        self._kept: OrderedDict[str, tuple[Totals, asyncio.Task[None]]] = OrderedDict()
        """Each with the task that adds the runs from before it was kept."""

    async def of(self, player_id: str) -> Totals:
        while True:
            if player_id not in self._kept:
                self._keep(player_id)
            kept = totals, adding = self._kept[player_id]
            self._kept.move_to_end(player_id)
            await asyncio.shield(adding)
            if self._kept.get(player_id) is kept:
                if not (totals.runs or totals.duels):
                    self.forget(player_id)  # So made-up ids take no room.
                return totals

    def add(self, run: Summary, standing: Standing) -> None:
        if kept := self._kept.get(run.player_id):
            kept[0].add(run, standing)

    def forget(self, player_id: str) -> None:
        self._kept.pop(player_id, None)

    def _keep(self, player_id: str) -> None:
        totals = Totals()
        adding = asyncio.create_task(self._add_history(player_id, totals, self._tables.position))
        self._kept[player_id] = totals, adding
        if len(self._kept) > _PLAYERS_KEPT:
            self._kept.popitem(last=False)

    async def _add_history(self, player_id: str, totals: Totals, until: int) -> None:
        standings = self._standings
        try:
            history = await self._tables.history(standings.player_key(player_id))
        except Exception:
            self.forget(player_id)
            raise
        earlier = as_revised((run for run in history if run.seq <= until), standings)
        async for run in yielding(earlier, _RUNS_BETWEEN_YIELDS):
            totals.add(run, standings.of(run))
