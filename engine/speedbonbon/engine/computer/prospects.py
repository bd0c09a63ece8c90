"""How promising a still board is. `kernel/prospects.h` is the same in C."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from speedbonbon.engine.board import COLUMNS, ENTRY_COLUMN, ROWS, Board, neighbours
from speedbonbon.engine.chain import Chain, joined_cells, resolve
from speedbonbon.engine.computer.levels import Style
from speedbonbon.engine.pieces import Colour, Placement, Rotation
from speedbonbon.engine.ruleset import Ruleset

_MIDDLE_COLUMNS = ENTRY_COLUMN, ENTRY_COLUMN + 1


class Trigger(NamedTuple):
    """One bonbon, and the chain that it would set off."""

    column: int
    colour: Colour
    chain: Chain


def prospects(board: Board, candy_rows: int, style: Style, ruleset: Ruleset) -> int:
    heights = [board.height(column) for column in range(COLUMNS)]
    rises = [max(0, heights[column] + candy_rows - ROWS // 2) for column in _MIDDLE_COLUMNS]
    waiting = triggers(board, ruleset) if style.waiting_step else ()
    return (
        style.waiting_step * max((len(trigger.chain.steps) for trigger in waiting), default=0)
        + style.link * link_count(board)
        - style.height * sum(height**2 for height in heights)
        - style.unevenness * sum((left - right) ** 2 for left, right in pairwise(heights))
        - style.middle * sum(rise**2 for rise in rises)
    )


def triggers(board: Board, ruleset: Ruleset) -> Iterator[Trigger]:
    for column in range(COLUMNS):
        if not board.can_reach(Placement(column, Rotation.ABOVE)):
            continue
        cell = column, board.height(column)
        around = map(board.at, neighbours(cell))
        for colour in sorted({piece for piece in around if isinstance(piece, Colour)}):
            tried = board.with_pieces([(column, colour)])
            if len(joined_cells(tried, cell)) >= ruleset.pop_size:
                yield Trigger(column, colour, resolve(tried, ruleset))


def link_count(board: Board) -> int:
    """How many times two bonbons of one colour touch."""
    return sum(
        (board.at((column + 1, row)) is piece) + (board.at((column, row + 1)) is piece)
        for (column, row), piece in board.pieces()
        if isinstance(piece, Colour)
    )
