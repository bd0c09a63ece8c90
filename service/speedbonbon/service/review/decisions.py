"""Decisions on runs and players. One that changes nothing succeeds and is not recorded."""

import asyncio

from speedbonbon.replays.fairplay.flags import Consequence
from speedbonbon.replays.fairplay.signal import Stage
from speedbonbon.replays.fairplay.signals import signals_of
from speedbonbon.service.base.errors import FailedPrecondition, check_size
from speedbonbon.service.base.ids import is_of_duel
from speedbonbon.service.boards.index import Entry, unpack
from speedbonbon.service.boards.names import Board
from speedbonbon.service.boards.projections import Projections
from speedbonbon.service.boards.standings import Standing
from speedbonbon.service.boards.summaries import entries_of
from speedbonbon.service.duels.submit import Duels
from speedbonbon.service.ledger.commands import Commands
from speedbonbon.service.ledger.facts import Action, Decision, Erasure, Judged, Judgement
from speedbonbon.service.ledger.port import Ledger
from speedbonbon.service.ledger.schedule import Schedule
from speedbonbon.service.runs.judging import SCREENED_RANKS, Referee
from speedbonbon.service.runs.submit import Runs

_MAX_NOTE_BYTES = 1000


class Decisions:
    def __init__(
        self,
        ledger: Ledger,
        commands: Commands,
        schedule: Schedule,
        projections: Projections,
        runs: Runs,
        duels: Duels,
        referee: Referee,
    ) -> None:
        self._ledger = ledger
        self._commands = commands
        self._schedule = schedule
        self._projections = projections
        self._runs = runs
        self._duels = duels
        self._referee = referee
        self._one_at_a_time = asyncio.Lock()

    async def on_run(
        self,
        moderator: str,
        action: Action,
        run_id: str,
        note: str,
        revision: Judgement | None = None,
    ) -> None:
        async with self._one_at_a_time:
            judgement: Judged
            if is_of_duel(run_id):
                judgement = await self._duels.part(run_id)
            else:
                _, judgement = await self._runs.judged(run_id)
            now_ms, player_id = self._ledger.now().wall_ms, judgement.player_id
            day = judgement.day if action is Action.RETURN_ATTEMPT else None
            decision = Decision(
                action, player_id, now_ms, moderator, run_id, note, revision, day=day
            )
            await self._projections.current()
            rulings = self._projections.recent().standings.rulings(run_id)
            if rulings.after(decision) != rulings:
                self._check_possible(action, judgement)
                if action is not Action.APPROVE or rulings.hold(judgement):
                    await self._decide(decision)

    async def on_player(self, moderator: str, action: Action, player_id: str, note: str) -> None:
        decision = Decision(action, player_id, self._ledger.now().wall_ms, moderator, None, note)
        async with self._one_at_a_time:
            await self._projections.current()
            if self._projections.recent().standings.is_banned(player_id) != (action is Action.BAN):
                await self._decide(decision)

    async def erase(self, moderator: str, player_id: str) -> Erasure:
        async with self._one_at_a_time:
            await self._projections.current()
            # The boards lose the player as they would by a ban.
            await self._screen_rising(Decision(Action.BAN, player_id, 0, moderator))
            banned = self._projections.recent().standings.is_banned(player_id)
            erasure = await self._commands.erase(player_id, moderator, banned=banned)
            await self._projections.current()
            return erasure

    async def screen_the_top(self, board: Board) -> None:
        """Make up for a time in which runs could not be compared with the advice."""
        async with self._one_at_a_time:
            index, seen = await self._projections.recent().board(board), set[str]()
            while top := {unpack(e).run_id for e in index.order.islice(0, SCREENED_RANKS)} - seen:
                seen |= top
                for run_id in top:
                    await self._screen(run_id)

    def _check_possible(self, action: Action, run: Judged) -> None:
        standings = self._projections.recent().standings
        if action is Action.RETURN_ATTEMPT:
            if not isinstance(run, Judgement) or not run.first_attempt:
                raise FailedPrecondition("NOT_AN_ATTEMPT", "This run did not use a daily attempt.")
            if run.day != self._schedule.today():
                raise FailedPrecondition(
                    "DAY_OVER", f"The daily of {run.day} cannot be started now."
                )
        elif action is Action.RESTORE and standings.rulings(run.run_id).attempt_returned:
            raise FailedPrecondition(
                "ATTEMPT_RETURNED", "This run's attempt was given back, so it stays withdrawn."
            )
        elif action is Action.APPROVE and standings.of(run) is Standing.REJECTED:
            raise FailedPrecondition(
                "RUN_REJECTED", "A rejected run has no replayed score, so it cannot be approved."
            )

    async def _decide(self, decision: Decision) -> None:
        check_size("note", decision.note, _MAX_NOTE_BYTES)
        if await self._screen_rising(decision):
            await self._commands.decide(decision)
            await self._projections.current()

    async def _screen_rising(self, decision: Decision) -> bool:
        """False if this has held the very run that is to be approved."""
        # Holding a run that would rise makes room for another, so look again after each.
        cleared: set[str] = set()
        while rising := [run for run in await self._rising(decision) if run not in cleared]:
            cleared.add(rising[0])
            held = await self._screen(
                rising[0], decision.revision if rising[0] == decision.run_id else None
            )
            if held and (decision.action, decision.run_id) == (Action.APPROVE, rising[0]):
                return False  # The moderator has not seen this evidence yet.
        return True

    async def _rising(self, decision: Decision) -> list[str]:
        """The solo runs that this decision would lift into the top of a board."""
        standings = self._projections.recent().standings
        history = await self._projections.recent().history(decision.player_id)
        before = entries_of(history, standings)
        after = entries_of(history, standings.supposing(decision, history))
        rising: list[Entry] = []
        for board in before | after:
            if board.kind.is_screened and (entry := after.get(board)) != before.get(board):
                index = await self._projections.recent().board(board)
                if entry is not None and index.place_of(entry) <= SCREENED_RANKS + 1:
                    rising.append(entry)
                if board in before and index.place_of(before[board]) <= SCREENED_RANKS:
                    rising += map(unpack, index.order.islice(SCREENED_RANKS, SCREENED_RANKS + 1))
        return [entry.run_id for entry in rising]

    async def _screen(self, run_id: str, revision: Judgement | None = None) -> bool:
        """Compare a run with the advice, unless that has been done. True if it is now held."""
        run, judgement = await self._runs.judged(run_id)
        rulings = self._projections.recent().standings.rulings(run_id)
        judgement = revision or rulings.revision or judgement
        if rulings.screening or any(s.name in judgement.measured for s in signals_of(Stage.TOP)):
            return False
        log = await self._ledger.find.log(run_id)
        found = await self._referee.screen(run.start, log) if log else []
        if not found:
            return False
        flags = tuple(self._referee.judge.policy.flags(found))
        held = any(flag.action is Consequence.HOLD for flag in flags)
        await self._commands.decide(
            Decision(
                Action.HOLD if held else Action.CLEAR,
                judgement.player_id,
                self._ledger.now().wall_ms,
                moderator="",
                run_id=run_id,
                note=" ".join(measurement.evidence for measurement in found),
                flags=flags,
            )
        )
        await self._projections.current()
        return held
