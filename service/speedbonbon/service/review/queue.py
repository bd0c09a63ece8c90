"""The held runs, highest stakes first."""

import asyncio
import math
from typing import NamedTuple

from speedbonbon.service.boards.names import Board
from speedbonbon.service.boards.summaries import Summary
from speedbonbon.service.boards.view import View

_RUNS_BETWEEN_YIELDS = 256


class Held(NamedTuple):
    run: Summary
    rank: int | None
    """The best rank that approving it would give; None if its player has better runs."""
    board: Board | None


async def held_queue(view: View) -> list[Held]:
    queue = []
    # By day, so that each past board is loaded once.
    for count, run in enumerate(sorted(await view.held(), key=lambda run: run.day), 1):
        stakes = []
        for board in run.boards:
            index = await view.board(board)
            earlier = index.entry_of(run.player_id)
            if (entry := board.entry_after(earlier, run.entry)) != earlier:
                stakes.append(Held(run, index.place_of(entry), board))
        queue.append(min(stakes, key=_urgency, default=Held(run, None, None)))
        if count % _RUNS_BETWEEN_YIELDS == 0:
            await asyncio.sleep(0)
    return sorted(queue, key=_urgency)


def _urgency(held: Held) -> tuple[float, int, int]:
    return held.rank or math.inf, -held.run.score, held.run.seq
