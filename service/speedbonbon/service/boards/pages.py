"""Pages of a board. A token holds a place in the order, so entries that move skip nobody else."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sortedcontainers import SortedList

from speedbonbon.service.base.errors import NotFound, quoted
from speedbonbon.service.base.paging import make_token, read_token
from speedbonbon.service.boards.index import ORDER_KEY_BYTES, BoardIndex, Entry, unpack

_AFTER, _BEFORE = b">", b"<"


class Page(NamedTuple):
    ranks: Sequence[int]
    entries: list[Entry]
    total_size: int
    previous_token: str
    next_token: str


def page_of(
    index: BoardIndex,
    board: str,
    size: int,
    *,
    token: str = "",
    around: str = "",
    among: Collection[str] = (),
) -> Page:
    order = index.order
    if among:
        order = SortedList(filter(None, map(index.by_player.get, set(among))))
    if token:
        start, stop = _span_at(order, read_token(board, token, 1 + ORDER_KEY_BYTES), size)
    else:
        middle = _place_of(around, index, order) if around else 0
        start = max(0, min(middle - (size - 1) // 2, len(order) - size))
        stop = start + size
    shown = list(order.islice(start, stop))
    stop = start + len(shown)
    # Past an end of a board that has shrunk, lead back to what is left.
    first, last = (shown[0], shown[-1]) if shown else (b"\xff" * 16, b"\x00" * 16)
    return Page(
        [index.rank(packed) for packed in shown] if among else range(start + 1, stop + 1),
        [unpack(packed) for packed in shown],
        len(order),
        make_token(board, _BEFORE + first[:ORDER_KEY_BYTES]) if start > 0 else "",
        make_token(board, _AFTER + last[:ORDER_KEY_BYTES]) if stop < len(order) else "",
    )


def _span_at(order: "SortedList[bytes]", position: bytes, size: int) -> tuple[int, int]:
    direction, key = position[:1], position[1:]
    if direction == _BEFORE:
        stop = order.bisect_left(key)
        return max(0, stop - size), stop
    start = order.bisect_left(key + b"\xff")
    return start, start + size


def _place_of(player_id: str, index: BoardIndex, order: "SortedList[bytes]") -> int:
    packed = index.by_player.get(player_id)
    if packed is None or packed not in order:
        raise NotFound("PLAYER_NOT_ON_BOARD", f"{quoted(player_id)} has no entry on this board.")
    return order.bisect_left(packed)
