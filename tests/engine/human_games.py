"""Reads `human_games.jsonl`: games between people, from the match records in puyoai/puyoai."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from speedbonbon.engine import CLASSIC_1, Board, Placement, Rotation, search_board
from speedbonbon.engine.pieces import Candy, Colour, Pair
from speedbonbon.engine.search import encode_line


class Stretch(NamedTuple):
    """The moves between two drops of candy, and the steps that are on record for each."""

    board: Board
    moves: list[tuple[Pair, Placement]]
    steps: bytes
    final_rows: tuple[str, ...] | None
    """On record for a game's last stretch, unless candy fell after it."""


def read_stretches(path: Path) -> Iterator[Stretch]:
    for line in path.read_text(encoding="utf-8").splitlines():
        yield from stretches_of(json.loads(line))


def stretches_of(game: dict) -> Iterator[Stretch]:
    moves = [
        (Pair(Colour[pivot], Colour[partner]), Placement(column, Rotation(rotation)))
        for (pivot, partner), column, rotation in game["moves"]
    ]
    drops = {int(index) + 1: counts for index, counts in game["garbage"].items()}
    board, start = Board(), 0
    for stop in sorted({*drops, len(moves)}):
        final_rows = None if stop in drops else tuple(game["final"])
        yield Stretch(board, moves[start:stop], bytes(game["chains"][start:stop]), final_rows)
        played, _, _ = search_board(board, CLASSIC_1).play_line(encode_line(moves[start:stop]))
        counts = enumerate(drops.get(stop, ()))
        candy = [(column, Candy()) for column, count in counts for _ in range(count)]
        board, start = played.to_board().with_pieces(candy), stop
