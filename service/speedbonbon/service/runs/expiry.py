"""What time does to runs: it closes the open ones, and later drops what is of no more use."""

import asyncio

from speedbonbon.service.base.config import Settings
from speedbonbon.service.boards.projections import Projections
from speedbonbon.service.ledger.commands import Commands
from speedbonbon.service.ledger.facts import StoredRun
from speedbonbon.service.ledger.port import Ledger
from speedbonbon.service.ledger.schedule import Schedule
from speedbonbon.service.runs.submit import Submits

_EXPIRIES_AT_ONCE = 128


class Expiries:
    def __init__(
        self, ledger: Ledger, commands: Commands, schedule: Schedule, submits: Submits
    ) -> None:
        self._ledger = ledger
        self._commands = commands
        self._schedule = schedule
        self._submits = submits

    async def close_expired_runs(self) -> None:
        if self._ledger.leads:
            await asyncio.gather(*map(self._close, self._schedule.expired_runs(_EXPIRIES_AT_ONCE)))

    async def _close(self, run: StoredRun) -> None:
        """What the server has witnessed counts, even if the player never came back."""
        if run.start.witnessed:
            await self._submits.give_up(run)
        else:
            await self._commands.expire(run.start.run_id)


async def drop_old_data(
    settings: Settings, ledger: Ledger, schedule: Schedule, projections: Projections
) -> None:
    """A rejected run that has been judged again keeps its log."""
    rulings = (await projections.save()).standings.by_run
    await ledger.drop_old(
        rejected_ms=schedule.days_ago_ms(settings.rejected_log_days),
        expired_ms=schedule.days_ago_ms(settings.expired_run_days),
        keep={run_id for run_id, run in rulings.items() if run.revision},
    )
