"""One board in memory, in rank order."""

import struct
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from sortedcontainers import SortedList

# An entry is one bytes object, a quarter the size of a tuple of objects and unseen by the garbage
# collector. It begins with its place in the order, so plain comparison sorts a board.
_PACKED = struct.Struct(">QQqHIq36s")
_TOP = 2**63
ORDER_KEY_BYTES = 16


class Measure(StrEnum):
    SCORE = "score"
    CHAIN = "chain"


class Entry(NamedTuple):
    player_id: str
    run_id: str
    verdict_seq: int
    score: int
    longest_chain: int
    pairs: int
    judged_ms: int

    def value(self, measure: Measure) -> int:
        return self.score if measure is Measure.SCORE else self.longest_chain


def pack(entry: Entry, measure: Measure) -> bytes:
    player_id, run_id, verdict_seq, score, chain, pairs, judged_ms = entry
    value = score if measure is Measure.SCORE else chain
    fields = (_TOP - value, verdict_seq, score, chain, pairs, judged_ms, run_id.encode())
    return _PACKED.pack(*fields) + player_id.encode()


def unpack(packed: bytes) -> Entry:
    _, verdict_seq, score, chain, pairs, judged_ms, run_id = _PACKED.unpack_from(packed)
    player_id = packed[_PACKED.size :].decode()
    return Entry(player_id, run_id.decode(), verdict_seq, score, chain, pairs, judged_ms)


class BoardIndex:
    def __init__(self, measure: Measure, entries: Iterable[Entry] = ()) -> None:
        self._measure = measure
        self.by_player = {entry[0]: pack(entry, measure) for entry in entries}
        self.order: SortedList[bytes] = SortedList(self.by_player.values())

    def __len__(self) -> int:
        return len(self.by_player)

    def entry_of(self, player_id: str) -> Entry | None:
        packed = self.by_player.get(player_id)
        return unpack(packed) if packed else None

    def is_within(self, entry: Entry, *, top: int) -> bool:
        """Whether it has, or would have, one of the first ranks."""
        return len(self.order) < top or pack(entry, self._measure) <= self.order[top - 1]

    def place_of(self, entry: Entry) -> int:
        """The rank that it has, or would have."""
        return self.rank(pack(entry, self._measure))

    def put(self, player_id: str, entry: Entry | None) -> None:
        if (old := self.by_player.pop(player_id, None)) is not None:
            self.order.remove(old)
        if entry is not None:
            packed = self.by_player[player_id] = pack(entry, self._measure)
            self.order.add(packed)

    def rank(self, packed: bytes) -> int:
        return self.order.bisect_left(packed) + 1
