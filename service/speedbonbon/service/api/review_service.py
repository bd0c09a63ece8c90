"""`ReviewService`."""

import msgspec

from speedbonbon.replays.fairplay.flags import Consequence
from speedbonbon.replays.fairplay.policy import Rule
from speedbonbon.replays.fairplay.signal import Signal
from speedbonbon.replays.fairplay.signals import SIGNALS
from speedbonbon.service.access.callers import Caller, Role, check_player_id
from speedbonbon.service.api.duel_messages import part_as_run
from speedbonbon.service.api.messages import numbers, timestamp, verdict_of
from speedbonbon.service.api.methods import for_roles
from speedbonbon.service.api.run_service import run_message
from speedbonbon.service.base.errors import FailedPrecondition, InvalidArgument, NotFound
from speedbonbon.service.base.ids import is_of_duel
from speedbonbon.service.base.paging import Paging, number_token, page_of, read_number_token
from speedbonbon.service.ledger.facts import Action, Decision, Erasure
from speedbonbon.service.review.queue import held_queue
from speedbonbon.service.server.app import App
from speedbonbon.v1 import review_pb2 as pb

ACTIONS = numbers(Action, pb.Decision.Action)
_RUN_ACTIONS = {
    ACTIONS[action]: action
    for action in (Action.APPROVE, Action.WITHDRAW, Action.RESTORE, Action.RETURN_ATTEMPT)
}
_REJUDGED_AT_ONCE = 100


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
            "ErasePlayer": for_roles(self.erase_player, Role.MODERATOR),
            "RejudgeRuns": for_roles(self.rejudge_runs, Role.MODERATOR),
            "ListSignals": for_roles(self.list_signals, Role.MODERATOR),
            "ListDecisions": for_roles(self.list_decisions, Role.MODERATOR),
        }

    async def list_held_runs(
        self, caller: Caller, request: pb.ListHeldRunsRequest
    ) -> pb.ListHeldRunsResponse:
        queue = await held_queue(await self._app.projections.current())
        page, next_page_token = page_of(queue, "held", request.page_size, request.page_token)
        reply = pb.ListHeldRunsResponse(total_size=len(queue), next_page_token=next_page_token)
        for held in page:
            case = await self._case(caller, held.run.run_id)
            if held.rank and held.board:
                case.stake_rank, case.stake_board = held.rank, held.board.name
            reply.cases.append(case)
        return reply

    async def get_case(self, caller: Caller, request: pb.GetCaseRequest) -> pb.Case:
        return await self._case(caller, request.run_id)

    async def decide_run(self, caller: Caller, request: pb.DecideRunRequest) -> pb.Case:
        if request.action not in _RUN_ACTIONS:
            message = "Set `action` to APPROVE, WITHDRAW, RESTORE or RETURN_ATTEMPT."
            raise InvalidArgument("BAD_ACTION", message)
        action = _RUN_ACTIONS[request.action]
        await self._app.decisions.on_run(caller.player_id, action, request.run_id, request.note)
        return await self._case(caller, request.run_id)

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

    async def erase_player(
        self, caller: Caller, request: pb.ErasePlayerRequest
    ) -> pb.ErasePlayerResponse:
        player_id = check_player_id(request.player_id)
        erasure = await self._app.decisions.erase(caller.player_id, player_id)
        self._app.witness.forget_player(player_id)
        return pb.ErasePlayerResponse(judged_run_count=len(erasure.run_ids))

    async def rejudge_runs(
        self, caller: Caller, request: pb.RejudgeRunsRequest
    ) -> pb.RejudgeRunsResponse:
        app = self._app
        await app.projections.current()
        run_ids, next_page_token = await self._runs_to_rejudge(request)
        reply = pb.RejudgeRunsResponse(examined_count=len(run_ids), next_page_token=next_page_token)
        for run_id in run_ids:
            try:
                run, judgement = await app.runs.judged(run_id)
            except NotFound:
                continue  # Erased since the list was made.
            current = app.projections.recent().standings.rulings(run_id).revision
            if request.run_ids:
                revision = await app.rejudging.afresh(run, judgement, current or judgement)
            else:
                revision = None if current else await app.rejudging.leniently(run, judgement)
            if revision:
                reply.verdicts.append(verdict_of(revision))
                if not request.validate_only:
                    await app.decisions.on_run(
                        caller.player_id, Action.REJUDGE, run_id, request.note, revision
                    )
        return reply

    async def _runs_to_rejudge(self, request: pb.RejudgeRunsRequest) -> tuple[list[str], str]:
        version = request.client_version
        if bool(version) == bool(request.run_ids) or len(request.run_ids) > _REJUDGED_AT_ONCE:
            message = f"Set either `client_version` or up to {_REJUDGED_AT_ONCE} `run_ids`."
            raise InvalidArgument("BAD_SELECTION", message)
        if any(map(is_of_duel, request.run_ids)):
            message = "A duel is not judged again. Its table can submit it with a new request_id."
            raise FailedPrecondition("IS_A_DUEL", message)
        if not version:
            return list(request.run_ids), ""
        scope = f"rejudge/{version}"
        after = read_number_token(scope, request.page_token) or 0
        found = await self._app.projections.recent().rejected(version, after, _REJUDGED_AT_ONCE)
        is_last = len(found) < _REJUDGED_AT_ONCE
        return [run_id for _, run_id in found], "" if is_last else number_token(scope, found[-1][0])

    async def list_signals(self, _: Caller, __: object) -> pb.ListSignalsResponse:
        rules = self._app.settings.policy.rules()
        return pb.ListSignalsResponse(
            signals=[_signal_message(signal, rules.get(name)) for name, signal in SIGNALS.items()]
        )

    async def list_decisions(
        self, _: Caller, request: pb.ListDecisionsRequest
    ) -> pb.ListDecisionsResponse:
        paging = Paging.of(f"decisions/{request.player_id}", request.page_size, request.page_token)
        decisions, next_page_token = paging.page(
            await self._app.ledger.find.decisions(
                request.player_id or None, before=paging.before, limit=paging.limit
            )
        )
        return pb.ListDecisionsResponse(
            decisions=map(_decision_message, decisions), next_page_token=next_page_token
        )

    async def _case(self, caller: Caller, run_id: str) -> pb.Case:
        standings = self._app.projections.recent().standings
        if is_of_duel(run_id):
            part = await self._app.duels.part(run_id)
            await self._app.projections.current()
            return pb.Case(
                run=part_as_run(part, standings),
                engine_version=part.engine_version,
                player_banned=standings.is_banned(part.player_id),
            )
        run, judgement = await self._app.runs.judged(run_id)
        message = await run_message(self._app, caller, run)
        rulings = standings.rulings(judgement.run_id)
        judgement = rulings.revision or judgement
        return pb.Case(
            run=message,
            flags=[pb.Flag(**msgspec.structs.asdict(flag)) for flag in rulings.flags_on(judgement)],
            measurements=judgement.measured,
            policy=judgement.policy,
            engine_version=judgement.engine_version,
            player_banned=standings.is_banned(judgement.player_id),
        )


def _signal_message(signal: Signal, rule: Rule | None) -> pb.Signal:
    words = {"en": signal.english, "de": signal.german}
    return pb.Signal(
        name=signal.name,
        titles={language: each.title for language, each in words.items()},
        meanings={language: each.meaning for language, each in words.items()},
        unit=signal.unit,
        threshold=rule.threshold if rule else None,
        low_is_suspect=bool(rule and rule.low_is_suspect),
        action=rule.action if rule else Consequence.HOLD,
    )


def _decision_message(decision: Decision | Erasure) -> pb.Decision:
    if isinstance(decision, Erasure):
        at = timestamp(decision.erased_ms)
        return pb.Decision(action=pb.Decision.ERASE, moderator=decision.moderator, decide_time=at)
    return pb.Decision(
        action=ACTIONS[decision.action],
        player_id=decision.player_id,
        run_id=decision.run_id or "",
        moderator=decision.moderator,
        note=decision.note,
        decide_time=timestamp(decision.decided_ms),
    )
