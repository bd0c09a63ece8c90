"""A computer player in a seat. It sees its own board, its pairs and the candy on its way."""

from speedbonbon.engine.board import COLUMNS, ENTRY_COLUMN, ENTRY_ROW
from speedbonbon.engine.computer.choice import choose_seeing
from speedbonbon.engine.computer.levels import STYLES, Level
from speedbonbon.engine.computer.view import Upcoming, candy_rows
from speedbonbon.engine.duel.seat import Seat
from speedbonbon.engine.pieces import Placement
from speedbonbon.engine.search import search_board

# Candy ripens into bonbons, so a duel has more of them to spare than a solo run.
_STYLES = STYLES | {Level.STRONG: STYLES[Level.STRONG]._replace(wasted_bonbon=20)}

_COUNTERS_FROM_PIECES = COLUMNS
"""Less than a row does less harm than giving up a chain that is still growing."""


def choose_at(seat: Seat, level: Level, at_ms: int, player_seed: int = 0) -> Placement:
    """Where this player locks the seat's next pair at this time. The seed decides ties and slips.

    Raises `ValueError` if the seat has topped out.
    """
    if seat.ending:
        raise ValueError("the seat has topped out")
    arrived = seat.candy_arrived(at_ms)
    upcoming = tuple(
        Upcoming(pair, candy_rows(waiting, seat.ruleset))
        for pair, waiting in zip(
            [seat.pair(), *seat.previews], [arrived, seat.candy_on_its_way], strict=False
        )
    )
    planned = choose_seeing(seat, upcoming, _STYLES[level], player_seed)
    if level == Level.STRONG and arrived >= _COUNTERS_FROM_PIECES:
        return _counter(seat, arrived, planned)
    return planned


def _counter(seat: Seat, arrived: int, planned: Placement) -> Placement:
    """The chain that makes the most candy, however short, if that is half of what would fall."""
    board, pair = search_board(seat.board, seat.ruleset), seat.pair()
    falling = min(arrived, seat.ruleset.candy_drop_limit)

    def merit(placement: Placement) -> tuple[int, bool]:
        after, _, points = board.play(pair, placement)
        made = seat.candy_for(points) if after.heights[ENTRY_COLUMN] <= ENTRY_ROW else 0
        wiped = 0 if any(after.heights) else seat.candy_on_its_way
        answered = max(made, wiped)
        return answered if 2 * answered >= falling else 0, placement == planned

    return max(board.reachable_placements(), key=merit)
