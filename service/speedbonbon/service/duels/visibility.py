"""Finds matches. Anyone may see one, but not anyone may list another player's."""

from speedbonbon.replays.duels import SetLogs
from speedbonbon.service.access.callers import Caller, Role
from speedbonbon.service.base.errors import (
    FailedPrecondition,
    NotFound,
    PermissionDenied,
    quoted,
    run_not_found,
)
from speedbonbon.service.base.ids import is_of_duel
from speedbonbon.service.base.paging import Paging
from speedbonbon.service.ledger.facts import DuelPart
from speedbonbon.service.ledger.port import Ledger


class Duels:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def match(self, some_id: str) -> list[DuelPart]:
        """By its own id, or by a seat's run id."""
        parts = await self._ledger.find.duel(some_id) if is_of_duel(some_id) else []
        if not any(some_id in (part.duel_id, part.run_id) for part in parts):
            raise NotFound("DUEL_NOT_FOUND", f"There is no duel {quoted(some_id)}.")
        return parts

    async def part(self, run_id: str) -> DuelPart:
        parts = await self._ledger.find.duel(run_id)
        for part in parts:
            if part.run_id == run_id:
                return part
        if parts and parts[0].duel_id == run_id:
            runs = " or ".join(f"{part.run_id} of seat {part.seat}" for part in parts)
            message = f"This is the id of a whole match. Name a player's run: {runs}."
            raise FailedPrecondition("IS_A_DUEL", message, duel_id=run_id)
        raise run_not_found(run_id)

    async def sets(self, part: DuelPart) -> tuple[SetLogs, ...]:
        return part.sets_with(await self._ledger.find.log(part.run_id))

    async def page(
        self, caller: Caller, player_id: str, size: int, token: str
    ) -> tuple[list[list[DuelPart]], str]:
        """Of a player's matches, newest first, and the token of the next page."""
        if not (
            player_id == caller.player_id
            or caller.sees_all_judged_runs
            or Role.TABLE in caller.roles
        ):
            message = "Listing another player's duels takes the role table, reader or moderator."
            raise PermissionDenied("ROLE_MISSING", message)
        paging = Paging.of(f"duels/{player_id}", size, token)
        return paging.page(
            await self._ledger.find.duels_of(player_id, before=paging.before, limit=paging.limit)
        )
