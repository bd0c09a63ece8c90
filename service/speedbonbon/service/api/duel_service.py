"""`DuelService`."""

from speedbonbon.service.access.callers import Caller, Role, check_player_id
from speedbonbon.service.api.duel_messages import duel_message, replay_of, verdict_message
from speedbonbon.service.api.methods import for_anyone, for_roles
from speedbonbon.service.base.replaying import Replayer
from speedbonbon.service.base.workers import yielding
from speedbonbon.service.boards.projections import Projections
from speedbonbon.service.duels.submit import DuelSubmits
from speedbonbon.service.duels.visibility import Duels
from speedbonbon.v1 import duel_pb2 as pb


class DuelService:
    descriptor = pb.DESCRIPTOR.services_by_name["DuelService"]

    def __init__(
        self, submits: DuelSubmits, duels: Duels, projections: Projections, replayer: Replayer
    ) -> None:
        self._submits = submits
        self._duels = duels
        self._projections = projections
        self._replayer = replayer
        self.methods = {
            "SubmitDuel": for_roles(self.submit_duel, Role.TABLE),
            "GetDuel": for_anyone(self.get_duel),
            "ListDuels": for_anyone(self.list_duels),
        }

    async def submit_duel(self, _: Caller, request: pb.SubmitDuelRequest) -> pb.DuelVerdict:
        named_ruleset = request.replay.ruleset
        replay = replay_of(request.replay, self._replayer.ruleset(named_ruleset))
        return verdict_message(
            await self._submits.submit(
                request.request_id, request.client_version, named_ruleset, replay
            )
        )

    async def get_duel(self, _: Caller, request: pb.GetDuelRequest) -> pb.Duel:
        parts = await self._duels.match(request.duel_id)
        view = await self._projections.current()
        return duel_message(parts, view.standings, await self._duels.sets(parts[0]))

    async def list_duels(
        self, caller: Caller, request: pb.ListDuelsRequest
    ) -> pb.ListDuelsResponse:
        player_id = check_player_id(request.player_id or caller.player_id)
        duels, next_page_token = await self._duels.page(
            caller, player_id, request.page_size, request.page_token
        )
        view = await self._projections.current()
        return pb.ListDuelsResponse(
            duels=[duel_message(parts, view.standings) async for parts in yielding(duels, every=2)],
            next_page_token=next_page_token,
        )
