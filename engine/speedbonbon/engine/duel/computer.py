"""A computer player in a seat. It sees its own board, its pairs and the candy on its way."""

from speedbonbon.engine.board import COLUMNS, ENTRY_COLUMN, ENTRY_ROW
from speedbonbon.engine.computer.choice import choose_seeing
from speedbonbon.engine.computer.levels import STYLES, Level
from speedbonbon.engine.computer.view import MAX_PAIRS_SEEN, Upcoming, candy_rows
from speedbonbon.engine.duel.seat import Seat
from speedbonbon.engine.pieces import Placement
from speedbonbon.engine.search import search_board

_COUNTERS_FROM_PIECES = COLUMNS // 2
"""Less candy than this does less harm than giving up a chain that is still growing."""


def choose_at(seat: Seat, level: Level, player_seed: int = 0) -> Placement:
    """Where this player puts the seat's next pair. Raises `ValueError` if it has topped out."""
    if seat.ending:
        raise ValueError("the seat has topped out")
    rows = candy_rows(seat.candy_on_its_way, seat.ruleset)
    pairs = [seat.pair(), *seat.previews][:MAX_PAIRS_SEEN]
    upcoming = tuple(Upcoming(pair, rows) for pair in pairs)
    planned = choose_seeing(seat, upcoming, STYLES[level], player_seed)
    if level == Level.STRONG and seat.candy_on_its_way >= _COUNTERS_FROM_PIECES:
        return _counter(seat, planned)
    return planned


def _counter(seat: Seat, planned: Placement) -> Placement:
    """The chain that makes the most candy, however short, or else the plan."""
    board, pair = search_board(seat.board, seat.ruleset), seat.pair()

    def answer(placement: Placement) -> tuple[int, bool]:
        after, _, points = board.play(pair, placement)
        made = seat.candy_for(points) if after.heights[ENTRY_COLUMN] <= ENTRY_ROW else 0
        wiped = 0 if any(after.heights) else seat.candy_on_its_way
        return max(made, wiped), placement == planned

    return max(board.reachable_placements(), key=answer)
