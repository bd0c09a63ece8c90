"""`ReviewService`."""

import msgspec

from speedbonbon.service.api.messages import numbers, timestamp, verdict_of
from speedbonbon.service.api.methods import for_roles
from speedbonbon.service.api.run_service import run_message
from speedbonbon.service.app import App
from speedbonbon.service.callers import Caller, Role, check_player_id
from speedbonbon.service.errors import InvalidArgument
from speedbonbon.service.facts import Action, Judgement, StoredRun
from speedbonbon.service.paging import number_token, page_size, read_number_token
from speedbonbon.service.review.queue import held_queue
from speedbonbon.v1 import review_pb2 as pb

ACTIONS = numbers(Action, pb.Decision.Action)
_RUN_ACTIONS = {
    ACTIONS[action]: action
    for action in (Action.APPROVE, Action.WITHDRAW, Action.RESTORE, Action.RETURN_ATTEMPT)
}
_REJUDGED_AT_ONCE = 50


class ReviewService:
    descriptor = pb.DESCRIPTOR.services_by_name["ReviewService"]

    def __init__(self, app: App) -> None:
        self._app = app
        self.methods = {
            "ListHeldRuns": for_roles(self.list_held_runs, Role.MODERATOR),
            "GetCase": for_roles(self.get_case, Role.MODERATOR),
            "DecideRun": for_roles(self.decide_run, Role.MODERATOR),
            "BanPlayer": for_roles(self.ban_player, Role.MODERATOR),
            "UnbanPlayer": for_roles(self.unban_player, Role.MODERATOR),
            "RejudgeRuns": for_roles(self.rejudge_runs, Role.MODERATOR),
            "ListDecisions": for_roles(self.list_decisions, Role.MODERATOR),
        }

    async def list_held_runs(
        self, caller: Caller, request: pb.ListHeldRunsRequest
    ) -> pb.ListHeldRunsResponse:
        first = read_number_token("held", request.page_token) or 0
        stop = first + page_size(request.page_size)
        queue = await held_queue(self._app.projections)
        reply = pb.ListHeldRunsResponse(
            total_size=len(queue),
            next_page_token=number_token("held", stop) if stop < len(queue) else "",
        )
        for held in queue[first:stop]:
            case = await self._case(caller, *await self._app.runs.judged(held.run.run_id))
            if held.rank and held.board:
                case.stake_rank, case.stake_board = held.rank, held.board.name
            reply.cases.append(case)
        return reply

    async def get_case(self, caller: Caller, request: pb.GetCaseRequest) -> pb.Case:
        return await self._case(caller, *await self._app.runs.judged(request.run_id))

    async def decide_run(self, caller: Caller, request: pb.DecideRunRequest) -> pb.Case:
        if request.action not in _RUN_ACTIONS:
            message = "Set `action` to APPROVE, WITHDRAW, RESTORE or RETURN_ATTEMPT."
            raise InvalidArgument("BAD_ACTION", message)
        action = _RUN_ACTIONS[request.action]
        await self._app.decisions.on_run(caller.player_id, action, request.run_id, request.note)
        return await self._case(caller, *await self._app.runs.judged(request.run_id))

    async def ban_player(
        self, caller: Caller, request: pb.BanPlayerRequest
    ) -> pb.BanPlayerResponse:
        player_id = check_player_id(request.player_id)
        await self._app.decisions.on_player(caller.player_id, Action.BAN, player_id, request.note)
        return pb.BanPlayerResponse()

    async def unban_player(
        self, caller: Caller, request: pb.UnbanPlayerRequest
    ) -> pb.UnbanPlayerResponse:
        player_id = check_player_id(request.player_id)
        await self._app.decisions.on_player(caller.player_id, Action.UNBAN, player_id, request.note)
        return pb.UnbanPlayerResponse()

    async def rejudge_runs(
        self, caller: Caller, request: pb.RejudgeRunsRequest
    ) -> pb.RejudgeRunsResponse:
        app, version = self._app, request.client_version
        if not version:
            raise InvalidArgument("CLIENT_VERSION_MISSING", "Name the broken `client_version`.")
        scope = f"rejudge/{version}"
        after = read_number_token(scope, request.page_token) or 0
        await app.projections.catch_up()
        found = await app.projections.rejected(version, after=after, limit=_REJUDGED_AT_ONCE)
        reply = pb.RejudgeRunsResponse(examined_count=len(found))
        if len(found) == _REJUDGED_AT_ONCE:
            reply.next_page_token = number_token(scope, found[-1][0])
        for _, run_id in found:
            if app.projections.standings.rulings(run_id).revision:
                continue
            if revision := await app.rejudging.leniently(*await app.runs.judged(run_id)):
                reply.verdicts.append(verdict_of(revision))
                if not request.validate_only:
                    await app.decisions.on_run(
                        caller.player_id, Action.REJUDGE, run_id, request.note, revision
                    )
        return reply

    async def list_decisions(
        self, _: Caller, request: pb.ListDecisionsRequest
    ) -> pb.ListDecisionsResponse:
        size, scope = page_size(request.page_size), f"decisions/{request.player_id}"
        found = await self._app.ledger.decisions(
            request.player_id or None,
            before=read_number_token(scope, request.page_token),
            limit=size + 1,
        )
        return pb.ListDecisionsResponse(
            decisions=[
                pb.Decision(
                    action=ACTIONS[decision.action],
                    player_id=decision.player_id,
                    run_id=decision.run_id or "",
                    moderator=decision.moderator,
                    note=decision.note,
                    decide_time=timestamp(decision.decided_ms),
                )
                for _, decision in found[:size]
            ],
            next_page_token=number_token(scope, found[size - 1][0]) if len(found) > size else "",
        )

    async def _case(self, caller: Caller, run: StoredRun, judgement: Judgement) -> pb.Case:
        message = await run_message(self._app, caller, run)
        standings = self._app.projections.standings
        rulings = standings.rulings(judgement.run_id)
        judgement = rulings.revision or judgement
        return pb.Case(
            run=message,
            flags=[pb.Flag(**msgspec.structs.asdict(flag)) for flag in rulings.flags_on(judgement)],
            measurements={str(signal): value for signal, value in judgement.measured.items()},
            policy=judgement.policy,
            engine_version=judgement.engine_version,
            player_banned=judgement.player_id in standings.banned,
        )
