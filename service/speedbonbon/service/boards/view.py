"""What readers see of the projections. `Projections.current()` gives it."""

from speedbonbon.service.boards.copies import FirstSightings
from speedbonbon.service.boards.index import BoardIndex
from speedbonbon.service.boards.loaded import LoadedBoards
from speedbonbon.service.boards.names import Board
from speedbonbon.service.boards.standings import Standing, Standings
from speedbonbon.service.boards.statistics import RunningTotals
from speedbonbon.service.boards.summaries import EntryChange, Summary, as_revised
from speedbonbon.service.boards.tables import Tables


class View:
    """It is no snapshot: while a reader waits, it may move on to later changes."""

    def __init__(self, standings: Standings, boards: LoadedBoards, tables: Tables) -> None:
        self.standings = standings
        self.sightings = FirstSightings()
        self.totals = RunningTotals(standings, tables)
        self._boards = boards
        self._tables = tables

    @property
    def position(self) -> int:
        """The last change that it reflects."""
        return self._tables.position

    async def board(self, board: Board) -> BoardIndex:
        return await self._boards.get(board)

    async def history(self, player_id: str) -> list[Summary]:
        """The player's judged runs, oldest first."""
        return await self._tables.history(self.standings.player_key(player_id))

    async def entry_changes(self, after: int, until: int) -> list[EntryChange]:
        return await self._tables.entry_changes(after, until)

    async def held(self) -> list[Summary]:
        rulings = self.standings.by_run.items()
        runs = await self._tables.ever_held(
            also=[run_id for run_id, run in rulings if run.held_by_screening or run.revision],
            settled=[run_id for run_id, run in rulings if run.approved or run.withdrawn],
        )
        revised = as_revised(runs, self.standings)
        return [run for run in revised if self.standings.of(run) is Standing.HELD]

    async def rejected(self, client_version: str, after: int, limit: int) -> list[tuple[int, str]]:
        return await self._tables.rejected(client_version, after, limit)
