import numpy as np

from speedbonbon.service.ledger.key_filter import KeyFilter


def test_keys_are_found_before_and_after_a_merge():
    keys = KeyFilter(np.array([2**32 - 1, 7], np.uint32))
    for key in range(10, 200_000, 2):
        keys.add(key)
    assert [key for key in range(200_010) if key in keys] == [7, *range(10, 200_000, 2)]
    assert 2**32 - 1 in keys
