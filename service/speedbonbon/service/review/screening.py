"""Takes the costly signals of runs that reach the top of a board after their verdict."""

from speedbonbon.replays.fairplay.flags import Consequence
from speedbonbon.replays.fairplay.signal import Stage
from speedbonbon.replays.fairplay.signals import signals_of
from speedbonbon.service.boards.index import Entry, unpack
from speedbonbon.service.boards.names import Board
from speedbonbon.service.boards.projections import Projections
from speedbonbon.service.boards.summaries import entries_of
from speedbonbon.service.ledger.commands import Commands
from speedbonbon.service.ledger.facts import Action, Decision, Judgement
from speedbonbon.service.ledger.port import Ledger
from speedbonbon.service.runs.judging import SCREENED_RANKS, Judging
from speedbonbon.service.runs.visibility import Runs


class Screening:
    def __init__(
        self,
        ledger: Ledger,
        commands: Commands,
        projections: Projections,
        runs: Runs,
        judging: Judging,
    ) -> None:
        self._ledger = ledger
        self._commands = commands
        self._projections = projections
        self._runs = runs
        self._judging = judging

    async def of_the_top(self, board: Board) -> None:
        index, seen = await (await self._projections.current()).board(board), set[str]()
        while top := {unpack(e).run_id for e in index.order.islice(0, SCREENED_RANKS)} - seen:
            seen |= top
            for run_id in top:
                await self._screen(run_id)

    async def before(self, decision: Decision) -> bool:
        """Screen what this would lift. False if that has held the very run that it approves."""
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
        view = await self._projections.current()
        history = await view.history(decision.player_id)
        before = entries_of(history, view.standings)
        after = entries_of(history, view.standings.supposing(decision, history))
        rising: list[Entry] = []
        for board in before | after:
            if board.kind.is_screened and (entry := after.get(board)) != before.get(board):
                index = await view.board(board)
                if entry is not None and index.place_of(entry) <= SCREENED_RANKS + 1:
                    rising.append(entry)
                if board in before and index.place_of(before[board]) <= SCREENED_RANKS:
                    rising += map(unpack, index.order.islice(SCREENED_RANKS, SCREENED_RANKS + 1))
        return [entry.run_id for entry in rising]

    async def _screen(self, run_id: str, revision: Judgement | None = None) -> bool:
        """Unless that has been done. True if the run is now held."""
        run, first = await self._runs.judged(run_id)
        rulings = (await self._projections.current()).standings.rulings(run_id)
        judgement = revision or rulings.revision or first
        if rulings.screening or any(s.name in judgement.measured for s in signals_of(Stage.TOP)):
            return False
        log = await self._ledger.find.log(run_id)
        if log and judgement.forgiven:
            log = await self._runs.as_forgiven(first, log)
        found = await self._judging.screen(run.start, log) if log else []
        if not found:
            return False
        flags = tuple(self._judging.policy.flags(found))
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
