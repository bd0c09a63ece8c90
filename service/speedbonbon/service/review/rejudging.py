"""Judging stored runs again. The verdict stays; the new one stands beside it as a decision."""

from msgspec.structs import replace

from speedbonbon.replays.forgiving import CLIENT_FAULTS, log_as_judged
from speedbonbon.replays.verdict import Status
from speedbonbon.service.base.replaying import Replayer
from speedbonbon.service.ledger.facts import Judgement, StoredRun
from speedbonbon.service.ledger.port import Ledger
from speedbonbon.service.runs.appends import Witness
from speedbonbon.service.runs.judging import Referee
from speedbonbon.service.runs.verdict import Submission


class Rejudging:
    def __init__(
        self, ledger: Ledger, referee: Referee, witness: Witness, replayer: Replayer
    ) -> None:
        self._ledger = ledger
        self._referee = referee
        self._witness = witness
        self._replayer = replayer

    async def leniently(self, run: StoredRun, judgement: Judgement) -> Judgement | None:
        """Forgive a wrong claim and wrong keys. None if the run is rejected all the same."""
        if judgement.rejection is None or judgement.rejection.reason not in CLIENT_FAULTS:
            return None
        revision = await self._forgiving(run, judgement)
        return None if revision is None or revision.status is Status.REJECTED else revision

    async def afresh(
        self, run: StoredRun, judgement: Judgement, current: Judgement
    ) -> Judgement | None:
        """Under today's engine and policy. None if that gives the same, or the log is gone."""
        if current.forgiven:
            revision = await self._forgiving(run, judgement, current)
        elif submission := await self._submission(run, judgement):
            revision = await self._referee.opinion(submission, current)
        else:
            return None
        return revision if revision and _gist(revision) != _gist(current) else None

    async def as_forgiven(self, judgement: Judgement, log: bytes) -> bytes:
        reason = judgement.rejection.reason if judgement.rejection else None
        return await self._replayer.screenings.run(lambda: log_as_judged(log, True, reason))

    async def _forgiving(
        self, run: StoredRun, judgement: Judgement, current: Judgement | None = None
    ) -> Judgement | None:
        submission = await self._submission(run, judgement)
        if submission is None:
            return None
        log = await self.as_forgiven(judgement, submission.log)
        submission = submission._replace(log=log, claimed_score=None)
        return replace(await self._referee.opinion(submission, current or judgement), forgiven=True)

    async def _submission(self, run: StoredRun, judgement: Judgement) -> Submission | None:
        log = await self._ledger.find.log(run.start.run_id)
        if log is None:
            return None
        receipts = (await self._witness.tape(run)).receipts if run.start.witnessed else []
        return Submission(run.start, log, judgement.claimed_score, judgement.received, receipts)


def _gist(judgement: Judgement) -> object:
    rejection = judgement.rejection
    return judgement.status, judgement.result, rejection and (rejection.reason, rejection.pair)
