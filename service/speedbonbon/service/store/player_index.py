"""The numbers of each player's runs and duels, at eight bytes a fact. It spares a scan of all."""

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from speedbonbon.service.ledger.facts import DuelPart, Expiry, Fact, Judgement, Start
from speedbonbon.service.store.fact_table import KINDS, kinds

Seqs = NDArray[np.int64]
Indexed = Start | Judgement | Expiry | DuelPart

# An item is a part of the player's key, the fact's kind, and its number.
_KINDS: dict[type[Fact], int] = {Start: 0, Judgement: 1, Expiry: 2, DuelPart: 3}
_SEQ_BITS = 35
_KEY_MASK = 2**26 - 1
_SORTED_AT = 2048
_LARGEST_MERGE = 2**20  # A merge holds up the event loop.


class PlayerIndex:
    """It may name facts that are gone, and those of a player with a similar key."""

    def __init__(self, items: Seqs | None = None) -> None:
        self._sorted: list[Seqs] = [] if items is None else [items]
        self._recent: list[int] = []

    @classmethod
    def load(cls, connection: DuckDBPyConnection) -> "PlayerIndex":
        kind = " ".join(f"WHEN {KINDS[type_]} THEN {number}" for type_, number in _KINDS.items())
        slot = f"(player_key & {_KEY_MASK}) * {len(_KINDS)} + CASE kind {kind} END"
        query = f"SELECT ({slot}) * {2**_SEQ_BITS} + seq AS item FROM facts WHERE {kinds(*_KINDS)}"
        items = np.asarray(connection.execute(query).fetchnumpy()["item"], np.int64)
        items.sort()
        return cls(items)

    def add(self, player_key: int, seq: int, fact: Indexed) -> None:
        self._recent.append(_first_item(player_key, type(fact)) + seq)
        if len(self._recent) >= _SORTED_AT:
            items, self._recent = np.array(self._recent, np.int64), []
            while self._sorted and len(self._sorted[-1]) <= len(items) < _LARGEST_MERGE:
                items = np.concatenate((self._sorted.pop(), items))
            self._sorted.append(np.sort(items))

    def seqs_of(self, player_key: int, *types: type[Fact]) -> Seqs:
        """Ascending."""
        found, recent = [], np.array(self._recent, np.int64)
        for first in (_first_item(player_key, type_) for type_ in types):
            last = first + 2**_SEQ_BITS - 1
            found.append(recent[(recent >= first) & (recent <= last)] - first)
            for items in self._sorted:
                start, stop = items.searchsorted((first, last))
                found.append(items[start:stop] - first)
        return np.sort(np.concatenate(found))


def _first_item(player_key: int, type_: type[Fact]) -> int:
    return ((player_key & _KEY_MASK) * len(_KINDS) + _KINDS[type_]) << _SEQ_BITS
