"""`DuelService`."""

from speedbonbon.service.access.callers import Caller, Role, check_player_id
from speedbonbon.service.api.duel_messages import duel_message, replay_of, verdict_message
from speedbonbon.service.api.methods import for_anyone, for_roles
from speedbonbon.service.base.errors import PermissionDenied
from speedbonbon.service.base.paging import Paging
from speedbonbon.service.server.app import App
from speedbonbon.v1 import duel_pb2 as pb


class DuelService:
    descriptor = pb.DESCRIPTOR.services_by_name["DuelService"]

    def __init__(self, app: App) -> None:
        self._app = app
        self.methods = {
            "SubmitDuel": for_roles(self.submit_duel, Role.TABLE),
            "GetDuel": for_anyone(self.get_duel),
            "ListDuels": for_anyone(self.list_duels),
        }

    async def submit_duel(self, _: Caller, request: pb.SubmitDuelRequest) -> pb.DuelVerdict:
        app, named_ruleset = self._app, request.replay.ruleset
        replay = replay_of(request.replay, app.replayer.ruleset(named_ruleset))
        return verdict_message(
            await app.duels.submit(
                request.request_id, request.client_version, named_ruleset, replay
            )
        )

    async def get_duel(self, _: Caller, request: pb.GetDuelRequest) -> pb.Duel:
        app = self._app
        parts = await app.duels.match(request.duel_id)
        await app.projections.current()
        return duel_message(
            parts, app.projections.recent().standings, await app.duels.sets(parts[0])
        )

    async def list_duels(
        self, caller: Caller, request: pb.ListDuelsRequest
    ) -> pb.ListDuelsResponse:
        app, player_id = self._app, check_player_id(request.player_id or caller.player_id)
        if not (
            player_id == caller.player_id
            or caller.sees_all_judged_runs
            or Role.TABLE in caller.roles
        ):
            message = "Listing another player's duels takes the role table, reader or moderator."
            raise PermissionDenied("ROLE_MISSING", message)
        paging = Paging.of(f"duels/{player_id}", request.page_size, request.page_token)
        duels, next_page_token = paging.page(
            await app.ledger.find.duels_of(player_id, before=paging.before, limit=paging.limit)
        )
        await app.projections.current()
        return pb.ListDuelsResponse(
            duels=[duel_message(parts, app.projections.recent().standings) for parts in duels],
            next_page_token=next_page_token,
        )
