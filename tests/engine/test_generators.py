from hashlib import shake_128

import pytest

from speedbonbon.engine import CLASSIC_1, Ruleset
from speedbonbon.engine.generators import (
    SeededSource,
    candy_drop_from,
    candy_stream,
    pair_from,
    pair_stream,
)
from speedbonbon.engine.pieces import Candy, Colour
from tests.engine.helpers import SEED


def test_blocks_are_slices_of_the_streams_in_any_order():
    pairs = shake_128(b"speedbonbon/pairs" + SEED).digest(20_000)
    candy = shake_128(b"speedbonbon/candy" + SEED).digest(320_000)
    source = SeededSource(SEED)
    for index in (3, 0, 9999, 4):
        assert source.pair_block(index) == pairs[2 * index : 2 * index + 2]
        assert source.candy_block(index) == candy[32 * index : 32 * index + 32]
    assert pair_stream(SEED, 5, 50) == pairs[5:50]
    assert candy_stream(SEED, 5, 50) == candy[5:50]


def test_a_seed_has_sixteen_bytes():
    with pytest.raises(ValueError, match="not 15"):
        SeededSource(bytes(15))


def test_a_colour_is_a_byte_modulo_the_colours():
    assert pair_from(bytes([4, 255]), CLASSIC_1) == (Colour.A, Colour.D)
    assert pair_from(bytes([4, 255]), Ruleset(id="five", colours=5)) == (Colour.E, Colour.A)


def test_candy_goes_round_the_shuffled_columns():
    block = bytes([6, 4, 3, 2, 1, 0, 0, 0, *range(24)])  # Only the first swap moves anything.
    drop = candy_drop_from(block, 7, CLASSIC_1)
    assert [column for column, _ in drop] == [5, 1, 2, 3, 4, 0, 5]
    assert [candy for _, candy in drop] == [Candy(Colour[name], 3) for name in "ABCDABC"]


def test_candy_that_never_ripens_has_no_colour():
    assert candy_drop_from(bytes(32), 1, Ruleset(id="hard", ripening_pairs=0)) == [(1, Candy())]
