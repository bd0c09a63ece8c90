"""`RunService`."""

from speedbonbon.engine.ruleset import Mode
from speedbonbon.replays.advice import advice_after
from speedbonbon.replays.log import EMPTY_LOG
from speedbonbon.replays.verdict import Rejection
from speedbonbon.service.access.callers import Caller, Role, check_player_id
from speedbonbon.service.api.duel_messages import part_as_run
from speedbonbon.service.api.messages import (
    EVIDENCE,
    MODES,
    STANDINGS,
    advice_message,
    claim_of,
    mode_of,
    timestamp,
    verdict_of,
)
from speedbonbon.service.api.methods import for_roles
from speedbonbon.service.base.errors import FailedPrecondition, InvalidArgument, PermissionDenied
from speedbonbon.service.base.ids import is_of_duel
from speedbonbon.service.base.paging import Paging
from speedbonbon.service.base.replaying import check_log_size
from speedbonbon.service.boards.names import boards_of
from speedbonbon.service.ledger.facts import StoredRun
from speedbonbon.service.server.app import App
from speedbonbon.v1 import replay_pb2
from speedbonbon.v1 import run_pb2 as pb


class RunService:
    descriptor = pb.DESCRIPTOR.services_by_name["RunService"]

    def __init__(self, app: App) -> None:
        self._app = app
        self.methods = {
            "StartRun": for_roles(self.start_run, Role.PLAYER),
            "AppendMoves": for_roles(self.append_moves, Role.PLAYER),
            "GetAdvice": for_roles(self.get_advice, Role.PLAYER),
            "SubmitRun": for_roles(self.submit_run, Role.PLAYER),
            "GetRun": for_roles(self.get_run, Role.PLAYER, Role.READER, Role.MODERATOR),
            "ListRuns": for_roles(self.list_runs, Role.PLAYER, Role.READER, Role.MODERATOR),
        }

    async def start_run(self, caller: Caller, request: pb.StartRunRequest) -> pb.Run:
        run = await self._app.starter.start(
            caller.player_id,
            mode_of(request.mode),
            request.request_id,
            request.client_version,
            request.witnessed,
            validate_only=request.validate_only,
        )
        if request.validate_only:
            return await run_message(self._app, caller, run)
        return await self._resumable(caller, run)

    async def append_moves(
        self, caller: Caller, request: pb.AppendMovesRequest
    ) -> pb.AppendMovesResponse:
        tape = await self._app.runs.append(
            caller.player_id, request.run_id, request.offset, request.log
        )
        deal = pb.Deal(**tape.deal()._asdict())
        return pb.AppendMovesResponse(committed_size=len(tape.log), deal=deal)

    async def get_advice(self, caller: Caller, request: pb.GetAdviceRequest) -> pb.Advice:
        app, log = self._app, request.log or EMPTY_LOG
        check_log_size(len(log))
        run = await app.runs.own(caller.player_id, request.run_id)
        if run.start.mode is not Mode.PRACTICE:
            raise FailedPrecondition("NOT_PRACTICE", "Advice is for practice runs only.")
        app.runs.check_open(run)
        ruleset = app.replayer.ruleset(run.start.ruleset)
        advice = await app.replayer.advice.run(
            lambda: advice_after(ruleset, Mode.PRACTICE, run.start.seed, log)
        )
        if isinstance(advice, Rejection):
            raise InvalidArgument("ILLEGAL_MOVES", advice.message, fault=advice.reason)
        if advice is None:
            raise FailedPrecondition("GAME_OVER", "The game in this log has ended.")
        return advice_message(advice)

    async def submit_run(self, caller: Caller, request: pb.SubmitRunRequest) -> replay_pb2.Verdict:
        judgement = await self._app.runs.submit(
            caller.player_id, request.run_id, request.log, claim_of(request)
        )
        return verdict_of(judgement)

    async def get_run(self, caller: Caller, request: pb.GetRunRequest) -> pb.Run:
        if is_of_duel(request.run_id):  # Anyone's, as GetDuel shows it to all.
            part = await self._app.duels.part(request.run_id)
            await self._app.projections.current()
            return part_as_run(part, self._app.projections.recent().standings)
        run = await self._app.runs.visible(caller, request.run_id)
        return await self._resumable(caller, run)

    async def list_runs(self, caller: Caller, request: pb.ListRunsRequest) -> pb.ListRunsResponse:
        player_id = check_player_id(request.player_id or caller.player_id)
        own = player_id == caller.player_id
        if not own and not caller.sees_all_judged_runs:
            raise PermissionDenied(
                "ROLE_MISSING", "Listing another player's runs takes the role reader or moderator."
            )
        paging = Paging.of(f"runs/{own}/{player_id}", request.page_size, request.page_token)
        runs, next_page_token = paging.page(
            await self._app.ledger.find.runs_of(
                player_id, judged_only=not own, before=paging.before, limit=paging.limit
            )
        )
        return pb.ListRunsResponse(
            runs=[await run_message(self._app, caller, run) for run in runs],
            next_page_token=next_page_token,
        )

    async def _resumable(self, caller: Caller, run: StoredRun) -> pb.Run:
        """The run, and if it is witnessed and open, what it takes to play on."""
        message = await run_message(self._app, caller, run)
        if run.start.witnessed and message.state == pb.Run.OPEN:
            tape = await self._app.witness.tape(run)
            message.log = bytes(tape.log)
            message.deal.CopyFrom(pb.Deal(**tape.deal()._asdict()))
            message.past_deal.CopyFrom(pb.Deal(**tape.past_deal()._asdict()))
        return message


async def run_message(app: App, caller: Caller, run: StoredRun) -> pb.Run:
    start, judgement = run.start, run.judgement
    boards = boards_of(start.mode, start.ruleset, start.day)
    message = pb.Run(
        run_id=start.run_id,
        player_id=start.player_id,
        mode=MODES[start.mode],
        ruleset=start.ruleset,
        eligible=start.eligible,
        board=boards[0].name if boards else "",
        day=start.day.isoformat(),
        seed=start.seed if app.runs.shows_seed(caller, run) else b"",
        start_time=timestamp(start.started.wall_ms),
        expire_time=timestamp(app.schedule.expire_ms(start)),
        state=pb.Run.EXPIRED if app.schedule.has_expired(run) else pb.Run.OPEN,
        client_version=start.client_version,
        witnessed=start.witnessed,
        required_evidence=EVIDENCE[start.required],
    )
    if judgement is not None:
        await app.projections.current()
        message.state = pb.Run.JUDGED
        message.standing = STANDINGS[app.projections.recent().standings.of(judgement)]
        message.verdict.CopyFrom(verdict_of(judgement))
        message.judge_time.CopyFrom(timestamp(judgement.judged_ms))
        if revision := app.projections.recent().standings.rulings(start.run_id).revision:
            message.revised_verdict.CopyFrom(verdict_of(revision))
    return message
