"""Follows the ledger, change by change, into standings, boards and players' histories."""

import asyncio
from collections import OrderedDict
from datetime import date

from speedbonbon.replays.fairplay.played_run import Sighting
from speedbonbon.service.base.days import ONE_DAY
from speedbonbon.service.boards.copies import FirstSightings, key_of
from speedbonbon.service.boards.index import BoardIndex
from speedbonbon.service.boards.names import Board
from speedbonbon.service.boards.standings import Standing, Standings
from speedbonbon.service.boards.summaries import (
    EntryChange,
    Summary,
    as_revised,
    entries_of,
    summary_of,
)
from speedbonbon.service.ledger.facts import (
    Append,
    DayOpened,
    Decision,
    Erasure,
    Judged,
    Judgement,
)
from speedbonbon.service.ledger.port import Ledger
from speedbonbon.service.ledger.schedule import Schedule
from speedbonbon.service.store import fact_table
from speedbonbon.service.store import projection_tables as tables
from speedbonbon.service.store.database import Database

_CHANGES_AT_ONCE = 8192
_SAVE_AT_ROWS = 2048
_PAST_BOARDS_KEPT = 32
_PAST_ENTRIES_KEPT = 500_000


class Projections:
    """Memory is updated at once and the tables in bulk; after a crash the ledger fills the gap."""

    def __init__(self, ledger: Ledger, database: Database, schedule: Schedule) -> None:
        self._schedule = schedule
        self._ledger = ledger
        self._database = database
        self.standings = Standings(ledger.player_key)
        self.sightings = FirstSightings()
        self.position = 0
        self._saved = 0
        self._unsaved: dict[str, list[tables.Row]] = {table: [] for table in tables.TABLES}
        self._following = asyncio.Lock()
        self._saving = asyncio.Lock()
        self._boards: OrderedDict[Board, BoardIndex] = OrderedDict()
        self._loading: dict[Board, asyncio.Task[BoardIndex]] = {}
        self._latest_day = date.min + ONE_DAY

    async def open(self, *, rebuild: bool = False) -> None:
        if rebuild:
            await self._database.write(tables.clear)
        self.position = self._saved = await self._database.read(tables.position)
        where = f"{fact_table.kinds(Decision, Erasure)} AND seq <= ?"
        for _, fact in await self._database.read(
            lambda cursor: fact_table.select(cursor, where, self.position)
        ):
            if isinstance(fact, Decision):
                self.standings.add(fact)
            elif isinstance(fact, Erasure):
                self.standings.erase(fact)
        since = min(self._schedule.unfinished_days(), default=date.max)
        self.sightings = await self._database.read(lambda db: tables.load_sightings(db, since))
        await self.catch_up()

    async def catch_up(self) -> None:
        """Reflect all that was committed before this call."""
        await self._ledger.refresh()
        head = self._ledger.state.head
        if self.position >= head:
            return
        # A caller that hangs up must not stop a change half-way.
        await asyncio.shield(self._follow(head))

    async def _follow(self, head: int) -> None:
        async with self._following:
            while self.position < head:
                until = min(head, self.position + _CHANGES_AT_ONCE)
                for seq, fact in await self._ledger.changes(self.position, until, urgent=True):
                    if isinstance(fact, Judged):
                        await self._add_verdict(seq, fact)
                    elif isinstance(fact, Append):
                        self._add_sightings(seq, fact, witnessed=True)
                    elif isinstance(fact, DayOpened):
                        self.sightings.keep_only(self._schedule.unfinished_days())
                    elif isinstance(fact, Decision):
                        await self._add_decision(seq, fact)
                    elif isinstance(fact, Erasure):
                        await self._erase(seq, fact)
                    self.position = seq
                self.position = until
                if len(self._unsaved["results"]) >= _SAVE_AT_ROWS:
                    await self.save()

    async def save(self) -> None:
        """Bring the tables up to `position`."""
        # A caller that hangs up must not leave it unknown which rows were saved.
        await asyncio.shield(self._save())

    async def board(self, board: Board) -> BoardIndex:
        while (index := self._boards.get(board)) is None:
            if board not in self._loading:
                self._loading[board] = asyncio.create_task(self._load(board))
            await asyncio.shield(self._loading[board])
        self._boards.move_to_end(board)
        return index

    async def history(self, player_id: str, *, urgent: bool = False) -> list[Summary]:
        """The player's judged runs, oldest first."""
        key = self._ledger.player_key(player_id)
        if any(row[1] == key for row in self._unsaved["results"]):
            await self.save()
        return await self._database.read(lambda cursor: tables.history(cursor, key), urgent=urgent)

    async def entry_changes(self, after: int, until: int) -> list[EntryChange]:
        rows = [row for row in self._unsaved["entries"] if after < row[0] <= until]
        if after < (saved := min(until, self._saved)):
            rows += await self._database.read(lambda db: tables.entry_rows(db, after, saved))
        return [tables.entry_change(row) for row in sorted(rows, key=lambda row: row[:2])]

    async def held(self) -> list[Summary]:
        await self.save()
        rulings = self.standings.by_run.items()
        also = [run_id for run_id, run in rulings if run.held_by_screening or run.revision]
        settled = [run_id for run_id, run in rulings if run.approved or run.withdrawn]
        runs = await self._database.read(lambda cursor: tables.ever_held(cursor, also, settled))
        runs = list(as_revised(runs, self.standings))
        return [run for run in runs if self.standings.of(run) is Standing.HELD]

    async def rejected(
        self, client_version: str, *, after: int, limit: int
    ) -> list[tuple[int, str]]:
        """The number and the id of each run whose verdict is a rejection, oldest first."""
        await self.save()
        return await self._database.read(
            lambda cursor: tables.rejected(cursor, client_version, after, limit)
        )

    def _add_sightings(self, seq: int, fact: Append | Judgement, *, witnessed: bool) -> None:
        if not fact.fingerprints:
            return
        run = Sighting(fact.player_id, fact.run_id, witnessed)
        for pair, board_hash in fact.fingerprints.items():
            if self.sightings.add(fact.day, key := key_of(pair, board_hash), run):
                player_key = self._ledger.player_key(fact.player_id)
                self._unsaved["sightings"].append((seq, fact.day, key, *run, player_key))

    # Both of these wait first and then change everything in one go, so a failure changes nothing.

    async def _add_verdict(self, seq: int, judgement: Judged) -> None:
        run = summary_of(seq, judgement)
        self._latest_day = max(self._latest_day, run.day)
        if self.standings.of(run) is Standing.RANKED:
            boards = run.boards
            while missing := [board for board in boards if board not in self._boards]:
                await self.board(missing[0])
            for board in boards:
                index = self._boards[board]
                earlier = index.entry_of(run.player_id)
                if (entry := board.entry_after(earlier, run.entry)) != earlier:
                    index.put(run.player_id, entry)
                    row = tables.entry_row(run.seq, board, run.player_id, entry)
                    self._unsaved["entries"].append(row)
        key = self._ledger.player_key(run.player_id)
        self._unsaved["results"].append(tables.result_row(run, key, judgement.client_version))
        if isinstance(judgement, Judgement):
            self._add_sightings(seq, judgement, witnessed=judgement.witnessed)

    async def _add_decision(self, seq: int, decision: Decision) -> None:
        player_id = decision.player_id
        history = await self.history(player_id, urgent=True)
        while self._loading:
            await asyncio.wait(self._loading.values())
        before = entries_of(history, self.standings)
        self.standings.add(decision)
        after = entries_of(history, self.standings)
        for board in before | after:
            if (entry := after.get(board)) != before.get(board):
                self._unsaved["entries"].append(tables.entry_row(seq, board, player_id, entry))
                if board in self._boards:
                    self._boards[board].put(player_id, entry)

    async def _erase(self, seq: int, erasure: Erasure) -> None:
        await self.save()
        key = erasure.player_key
        names = await self._database.read(lambda db: tables.names_of(db, key), urgent=True)
        try:
            async with self._saving:
                await self._database.write(lambda db: tables.erase(db, names, seq))
        finally:
            # Also after a failure: the rows may be gone, and with them the name for a next try.
            while self._loading:
                await asyncio.wait(self._loading.values())
            for player_id in names:
                self.sightings.forget(player_id)
                for index in self._boards.values():
                    index.put(player_id, None)
        self.standings.erase(erasure)

    async def _save(self) -> None:
        async with self._saving:
            until = self.position
            if until <= self._saved:
                return
            rows = {table: list(new) for table, new in self._unsaved.items()}
            await self._database.write(lambda db: tables.save(self._database, db, rows, until))
            for table, saved in rows.items():
                del self._unsaved[table][: len(saved)]
            self._saved = until

    async def _load(self, board: Board) -> BoardIndex:
        try:
            name = board.name
            if any(row[1] == name for row in self._unsaved["entries"]):
                await self.save()
            index = await self._database.read(
                lambda cursor: tables.load_board(cursor, board), urgent=self._is_live(board)
            )
        finally:
            del self._loading[board]
        self._forget_past_boards()
        self._boards[board] = index
        return index

    def _is_live(self, board: Board) -> bool:
        return board.span.last >= self._latest_day - ONE_DAY

    def _forget_past_boards(self) -> None:
        past = [board for board in self._boards if not self._is_live(board)]
        entries = sum(len(self._boards[board]) for board in past)
        # The newest stays: a late verdict needs both boards of its day at once.
        while len(past) > 1 and (len(past) > _PAST_BOARDS_KEPT or entries > _PAST_ENTRIES_KEPT):
            entries -= len(self._boards.pop(past.pop(0)))
