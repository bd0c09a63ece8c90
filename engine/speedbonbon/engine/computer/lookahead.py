"""Rates placements by the best line that each begins. `kernel/lookahead.c` is the same in C."""

from collections.abc import Sequence
from dataclasses import dataclass

from speedbonbon.engine.board import ENTRY_COLUMN, ENTRY_ROW, ROWS, Board
from speedbonbon.engine.chain import Chain, resolve
from speedbonbon.engine.computer.levels import Style
from speedbonbon.engine.computer.prospects import prospects
from speedbonbon.engine.computer.view import Upcoming, View
from speedbonbon.engine.pieces import Placement
from speedbonbon.engine.planes import from_planes
from speedbonbon.engine.ruleset import Ruleset

_TOPPING_OUT = 2**40  # More than any two turns can earn.


def rate(views: Sequence[View], style: Style, ruleset: Ruleset) -> list[dict[Placement, int]]:
    """For each view, the rating of every reachable placement. Higher is better."""
    return [
        _Search(view.upcoming[: style.pairs_seen], style, ruleset).ratings(from_planes(view.planes))
        for view in views
    ]


@dataclass(frozen=True, slots=True)
class _Search:
    upcoming: tuple[Upcoming, ...]
    style: Style
    ruleset: Ruleset

    def ratings(self, board: Board, turn: int = 0, fallen_rows: int = 0) -> dict[Placement, int]:
        return {
            placement: self._rating(board, placement, turn, fallen_rows)
            for placement in board.reachable_placements()
        }

    def _rating(self, board: Board, placement: Placement, turn: int, fallen_rows: int) -> int:
        pair, candy_rows, is_last = self.upcoming[turn]
        chain = resolve(board.with_pair(pair, placement).ripened()[0], self.ruleset)
        # Nobody knows where candy will fall, so a chain that is planned beneath it earns nothing.
        rating = 0 if fallen_rows else self._reward(chain, turn)
        if is_last:
            return rating
        if chain.board.entry_is_occupied:
            # Worse than any risk from candy, and the sooner the worse.
            return rating - _TOPPING_OUT * ROWS * (len(self.upcoming) - turn)

        if not chain.steps:
            fallen_rows = candy_rows
        overflow = max(0, chain.board.height(ENTRY_COLUMN) + fallen_rows - ENTRY_ROW)
        rating -= _TOPPING_OUT * overflow
        if turn + 1 == len(self.upcoming):
            return rating + prospects(chain.board, candy_rows, self.style, self.ruleset)
        return rating + max(self.ratings(chain.board, turn + 1, fallen_rows).values())

    def _reward(self, chain: Chain, turn: int) -> int:
        style, steps = self.style, len(chain.steps)
        if self.upcoming[-1].is_last:  # Nothing is left to build for.
            return chain.points + self.ruleset.all_clear_points * chain.is_all_clear
        if steps < style.fires_from_steps and not chain.is_all_clear:
            return -style.wasted_bonbon * chain.popped
        reward = style.fired_step * steps + style.all_clear * chain.is_all_clear
        # Waiting for the next pair has to be worth half a step, or a chain could wait for ever.
        return reward - turn * style.fired_step // 2
