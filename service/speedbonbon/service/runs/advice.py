"""The computer's advice in a practice run."""

from speedbonbon.engine.ruleset import Mode
from speedbonbon.replays.advice import Advice, advice_after
from speedbonbon.replays.log import EMPTY_LOG
from speedbonbon.replays.verdict import Rejection
from speedbonbon.service.base.errors import FailedPrecondition, InvalidArgument
from speedbonbon.service.base.replaying import Replayer, check_log_size
from speedbonbon.service.runs.visibility import Runs


class Adviser:
    def __init__(self, runs: Runs, replayer: Replayer) -> None:
        self._runs = runs
        self._replayer = replayer

    async def advise(self, player_id: str, run_id: str, log: bytes) -> Advice:
        check_log_size(len(log))
        run = await self._runs.own(player_id, run_id)
        if run.start.mode is not Mode.PRACTICE:
            raise FailedPrecondition("NOT_PRACTICE", "Advice is for practice runs only.")
        self._runs.check_open(run)
        ruleset = self._replayer.ruleset(run.start.ruleset)
        advice = await self._replayer.advice.run(
            lambda: advice_after(ruleset, Mode.PRACTICE, run.start.seed, log or EMPTY_LOG)
        )
        if isinstance(advice, Rejection):
            raise InvalidArgument("ILLEGAL_MOVES", advice.message, fault=advice.reason)
        if advice is None:
            raise FailedPrecondition("GAME_OVER", "The game in this log has ended.")
        return advice
