"""The Python engine is too slow for the costly signals; they are taken once the kernel is back."""

from typing import Protocol

from speedbonbon.replays.verifier import FALLBACK_CAUSE
from speedbonbon.service.base.days import ONE_DAY
from speedbonbon.service.boards.catalogue import Catalogue
from speedbonbon.service.ledger.schedule import Schedule
from speedbonbon.service.review.decisions import Decisions

_DAYS_BACK = 7


class Mark(Protocol):
    """A yes or no that outlasts a restart."""

    async def is_set(self) -> bool: ...

    async def set(self, value: bool) -> None: ...


async def make_up_screening(
    unscreened: Mark, decisions: Decisions, catalogue: Catalogue, schedule: Schedule
) -> None:
    if not FALLBACK_CAUSE and await unscreened.is_set():
        days = (schedule.today() - ago * ONE_DAY for ago in range(_DAYS_BACK))
        await decisions.screen_the_top({board for day in days for board in catalogue.boards(day)})
    await unscreened.set(bool(FALLBACK_CAUSE))
