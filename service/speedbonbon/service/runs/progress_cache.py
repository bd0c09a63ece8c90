"""Keeps witnessed runs' progress, so that an append costs the same however long the run is."""

from collections import OrderedDict

from speedbonbon.service.base.replaying import Replayer
from speedbonbon.service.ledger.facts import StoredRun
from speedbonbon.service.ledger.port import Ledger
from speedbonbon.service.runs.progress import Progress, Trial

_CACHE_BYTES = 256 * 2**20


class ProgressCache:
    def __init__(self, ledger: Ledger, replayer: Replayer) -> None:
        self._ledger = ledger
        self._replayer = replayer
        self._kept: OrderedDict[str, tuple[Progress, int]] = OrderedDict()
        """Each with its weight when it was put in; the least recently used first."""
        self._weight = 0

    async def of(self, run: StoredRun) -> Progress:
        progress, _ = self._kept.get(run.start.run_id, (None, 0))
        if progress is not None and len(progress.log) >= run.stored_size:
            return progress
        progress = Progress(run.start, self._replayer.ruleset(run.start.ruleset))
        if run.stored_size:
            appends = await self._ledger.find.appends(run.start.run_id)
            trial = await self.try_out(progress, b"".join(moves for _, moves in appends))
            progress.take(trial, (append for append, _ in appends), self._ledger.state.outages)
        if run.judgement is None:
            self.keep(progress)
        return progress

    async def try_out(self, progress: Progress, moves: bytes) -> Trial:
        return await self._replayer.run(len(moves), lambda: progress.try_out(moves), ranked=True)

    def keep(self, progress: Progress) -> None:
        self.forget(progress.start.run_id)
        self._kept[progress.start.run_id] = (progress, progress.weight)
        self._weight += progress.weight
        while self._weight > _CACHE_BYTES:
            self.forget(next(iter(self._kept)))

    def forget(self, run_id: str) -> None:
        self._weight -= self._kept.pop(run_id, (None, 0))[1]

    def forget_player(self, player_id: str) -> None:
        for progress, _ in list(self._kept.values()):
            if progress.start.player_id == player_id:
                self.forget(progress.start.run_id)
