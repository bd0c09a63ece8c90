"""Games set up by hand, and strategies for any ruleset and any board."""

from dataclasses import dataclass
from random import Random

from hypothesis import strategies as st

from speedbonbon.engine import CLASSIC_1, Board, Game, Mode, Ruleset
from speedbonbon.engine.board import COLUMNS, ENTRY_COLUMN, ROWS
from speedbonbon.engine.generators import CANDY_BLOCK_BYTES
from speedbonbon.engine.motion import FallingPair
from speedbonbon.engine.pieces import Candy, Colour
from speedbonbon.engine.ruleset import BOUNDS

SEED = bytes(range(16))


@dataclass(frozen=True)
class SamePair:
    """Deals one pair for ever. Its candy ripens to A and fills the columns 1, 2, 3, 4, 5, 0."""

    colours: str

    def pair_block(self, index: int) -> bytes:
        return bytes(Colour[letter] for letter in self.colours)

    def candy_block(self, index: int) -> bytes:
        return bytes(CANDY_BLOCK_BYTES)


def game_on(picture="", pair="CD", ruleset=CLASSIC_1, mode=Mode.ENDLESS, **state) -> Game:
    return Game(ruleset, mode, SamePair(pair), Board.parse(picture), **state)


def board_of_heights(*heights: int) -> Board:
    return Board(tuple((Candy(),) * height for height in heights))


def played(board, *presses, fall_ms=100, appears_at_ms=0) -> FallingPair:
    """The pair after these (time, key) presses, left alone until it has locked."""
    pair = FallingPair(CLASSIC_1, board, appears_at_ms=appears_at_ms, fall_ms=fall_ms)
    for at_ms, key in presses:
        pair.press(key, at_ms)
    pair.advance(2**60)
    return pair


def _ruleset_field(name: str) -> st.SearchStrategy:
    numbers = st.integers(BOUNDS[name].least, BOUNDS[name].most)
    if name == "fall_times_ms":
        return st.lists(numbers, min_size=1, max_size=4).map(tuple)
    return st.just(getattr(CLASSIC_1, name)) | numbers


rulesets = st.just(CLASSIC_1) | st.builds(
    Ruleset, id=st.just("any"), **{name: _ruleset_field(name) for name in BOUNDS}
)
modes = st.sampled_from(Mode)
seeds = st.binary(min_size=16, max_size=16)

_heights = st.sampled_from([ROWS - 2, ROWS - 1, ROWS]) | st.integers(0, ROWS)
open_skylines = st.builds(
    board_of_heights,
    *(
        _heights.filter(lambda height: height < ROWS) if column == ENTRY_COLUMN else _heights
        for column in range(COLUMNS)
    ),
)


@st.composite
def _boards(draw) -> Board:
    """Few colours make large groups, and many make long chains."""
    colours = draw(st.lists(st.sampled_from(Colour), min_size=1, max_size=5, unique=True))
    candy = [Candy(), *(Candy(colour, draw(st.integers(1, 7))) for colour in colours)]
    pieces = 4 * colours + draw(st.sampled_from([[], candy]))
    random = Random(draw(st.integers(0, 2**32)))
    return Board(tuple(tuple(random.choices(pieces, k=draw(_heights))) for _ in range(COLUMNS)))


boards = _boards()
