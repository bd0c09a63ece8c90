"""A set of 32-bit keys at four bytes a key."""

import numpy as np
from numpy.typing import NDArray

_MERGE_AT = 65_536


class KeyFilter:
    """Tells without a query that a request is new, which nearly every request is."""

    def __init__(self, keys: NDArray[np.uint32]) -> None:
        self._sorted = np.sort(keys)
        self._recent: set[int] = set()

    def __contains__(self, key: int) -> bool:
        if key in self._recent:
            return True
        index = self._sorted.searchsorted(np.uint32(key))
        return bool(index < len(self._sorted) and self._sorted[index] == key)

    def add(self, key: int) -> None:
        self._recent.add(key)
        if len(self._recent) >= _MERGE_AT:
            recent = np.sort(np.fromiter(self._recent, np.uint32))
            self._sorted = np.insert(self._sorted, self._sorted.searchsorted(recent), recent)
            self._recent.clear()
