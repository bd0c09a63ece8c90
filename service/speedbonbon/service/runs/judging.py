"""Gathers all the evidence on a run, and has the verdict stored."""

import functools

from speedbonbon.replays.fairplay.flags import Measurement
from speedbonbon.replays.fairplay.played_run import PlayedRun
from speedbonbon.replays.fairplay.policy import Policy
from speedbonbon.replays.fairplay.signal import Stage
from speedbonbon.replays.fairplay.signals import measure, signals_of
from speedbonbon.replays.verdict import Rejection, Result
from speedbonbon.replays.verifier import verify
from speedbonbon.service.base.replaying import Replayer
from speedbonbon.service.boards.index import Entry
from speedbonbon.service.boards.names import boards_of
from speedbonbon.service.boards.projections import Projections
from speedbonbon.service.boards.view import View
from speedbonbon.service.ledger.commands import Commands
from speedbonbon.service.ledger.facts import Judgement, Start, StoredRun
from speedbonbon.service.runs.fingerprint_locks import FingerprintLocks
from speedbonbon.service.runs.verdict import Examined, Submission, can_rank, examine, verdict

SCREENED_RANKS = 110
"""The top 100, and a margin for a decision that lands while a run is being judged."""

_LATER_THAN_ALL = 2**62


class Judging:
    def __init__(
        self, commands: Commands, projections: Projections, replayer: Replayer, policy: Policy
    ) -> None:
        self.policy = policy
        self._commands = commands
        self._projections = projections
        self._replayer = replayer
        self._locks = FingerprintLocks()

    async def settle(self, submission: Submission, stored_size: int) -> StoredRun:
        """Judge the run, unless it has moved on meanwhile. Return it as it then is."""
        examined = await self._examine(submission)
        if not examined.fingerprints:
            judgement = self._verdict(submission, examined)
            return await self._commands.judge(judgement, submission.log, stored_size)
        async with self._locks.holding(set(examined.fingerprints.values())):
            view = await self._projections.current()
            judgement, seen = self._with_other_runs(submission, examined, view), view.position
            return await self._commands.judge(judgement, submission.log, stored_size, seen=seen)

    async def opinion(self, submission: Submission, earlier: Judgement) -> Judgement:
        """The verdict that a run would get now. Nothing is stored."""
        examined = await self._examine(submission)
        if isinstance(examined.outcome, Rejection) or earlier.result is None:
            return self._with_other_runs(submission, examined, await self._projections.current())
        # These depend on the other runs of that time, so they cannot be taken again.
        taken = {measurement.signal for measurement in examined.measurements}
        for signal in {each.name for each in signals_of(Stage.TOP, Stage.OTHER_RUNS)} - taken:
            if (value := earlier.measured.get(signal)) is not None:
                flag = next((flag for flag in earlier.flags if flag.signal == signal), None)
                told = (flag.evidence, flag.other_run_id) if flag else ("As at the verdict.", "")
                examined.measurements.append(Measurement(signal, value, *told))
        return self._verdict(submission, examined)

    async def screen(self, start: Start, log: bytes) -> list[Measurement]:
        """Take the costly signals of a stored run."""
        game = self._replayer.ruleset(start.ruleset), start.mode, start.seed, log

        def replay_and_measure() -> list[Measurement]:
            trace = bytearray()
            verify(*game, trace=trace)
            return measure(PlayedRun(*game, trace), Stage.TOP)

        return await self._replayer.screenings.run(replay_and_measure)

    async def _examine(self, submission: Submission) -> Examined:
        start, log = submission.start, submission.log
        ruleset = self._replayer.ruleset(start.ruleset)
        examined = await self._replayer.run(
            len(log), functools.partial(examine, ruleset, submission), ranked=True
        )
        if (
            isinstance(examined.outcome, Result)
            and can_rank(submission)
            and await self._enters_the_top(start, examined.outcome)
        ):
            examined.measurements.extend(await self.screen(start, log))
        return examined

    async def _enters_the_top(self, start: Start, result: Result) -> bool:
        entry = Entry(
            start.player_id, start.run_id, _LATER_THAN_ALL, result.score, result.longest_chain, 0, 0
        )
        for board in boards_of(start.mode, start.ruleset, start.day):
            index = await self._projections.recent().board(board)
            earlier = index.entry_of(start.player_id)
            after = board.entry_after(earlier, entry)
            if after != earlier and index.is_within(after, top=SCREENED_RANKS):
                return True
        return False

    def _with_other_runs(self, submission: Submission, examined: Examined, view: View) -> Judgement:
        start = submission.start
        if played := examined.played:
            played.first_seen = view.sightings.look_up(start.day, examined.fingerprints)
            examined.measurements.extend(measure(played, Stage.OTHER_RUNS))
        return self._verdict(submission, examined)

    def _verdict(self, submission: Submission, examined: Examined) -> Judgement:
        banned = self._projections.recent().standings.is_banned(submission.start.player_id)
        return verdict(submission, examined, self.policy, banned=banned)
