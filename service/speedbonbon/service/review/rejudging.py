"""Judging stored runs again. The verdict stays; the new one stands beside it as a decision."""

from msgspec.structs import replace

from speedbonbon.replays.log import without_keys
from speedbonbon.replays.verdict import Reason
from speedbonbon.service.facts import Judgement, Status, StoredRun
from speedbonbon.service.judging import Submission
from speedbonbon.service.ledger import Ledger
from speedbonbon.service.referee import Referee
from speedbonbon.service.replaying import Replayer
from speedbonbon.service.witness.witness import Witness

_CLIENT_FAULTS = (Reason.INPUT_MISMATCH, Reason.SCORE_MISMATCH)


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
        if judgement.rejection is None or judgement.rejection.reason not in _CLIENT_FAULTS:
            return None
        submission = await self._submission(run, judgement)
        if submission is None:
            return None
        submission = submission._replace(claimed_score=None)
        # Keys that were right stay, because a board may ask for them.
        if judgement.rejection.reason is Reason.INPUT_MISMATCH:
            log = submission.log
            placements = await self._replayer.screenings.run(lambda: without_keys(log))
            submission = submission._replace(log=placements)
        revision = await self._referee.opinion(submission)
        return None if revision.status is Status.REJECTED else replace(revision, forgiven=True)

    async def _submission(self, run: StoredRun, judgement: Judgement) -> Submission | None:
        log = await self._ledger.log(run.start.run_id)
        if log is None:
            return None
        receipts = (await self._witness.tape(run)).receipts if run.start.witnessed else []
        return Submission(run.start, log, judgement.claimed_score, judgement.received, receipts)
