import pytest

from speedbonbon.engine import CLASSIC_1, Board, Ruleset, resolve

TWO_STEPS = """
    B.....
    A.....
    AB....
    AB....
    AB....
"""
THREE_STEPS = """
    B.....
    AC....
    ABC...
    ABC...
    ABC...
"""
FOUR_STEPS = """
    B.....
    ACD...
    ABCD..
    ABCD..
    ABCD..
"""


def chain_of(picture, ruleset=CLASSIC_1):
    return resolve(Board.parse(picture), ruleset)


@pytest.mark.parametrize(
    ("picture", "working", "points"),
    [
        (TWO_STEPS, "4×10×1 + 4×10×6", 280),
        (THREE_STEPS, "4×10×1 + 4×10×6 + 4×10×16", 920),
        (FOUR_STEPS, "4×10×1 + 4×10×6 + 4×10×16 + 4×10×30", 2120),
    ],
    ids=["two", "three", "four"],
)
def test_plain_chains_score_as_the_game_says(picture, working, points):
    chain = chain_of(picture)
    assert (chain.working, chain.points) == (working, points)


@pytest.mark.parametrize(
    ("picture", "working"),
    [
        pytest.param("AAAAA.", "5×10×1", id="five"),
        pytest.param("AAAAAA", "6×10×2", id="six"),
        pytest.param("AAAAAA AAAAAA AAAAAA", "18×10×8", id="the group bonus stops at 8"),
        pytest.param("AAAA.. BBBB..", "8×10×3", id="two colours"),
        pytest.param("AAAAA. BBBBB. AAAAAA", "16×10×7", id="two groups of one colour"),
    ],
)
def test_bonuses(picture, working):
    assert chain_of(picture).working == working


def test_diagonals_do_not_join():
    assert chain_of("BABA.. ABAB..").steps == ()


def test_candy_does_not_pop_or_join_its_colour():
    assert chain_of("bbbb.. AAAa..").steps == ()


def test_candy_beside_a_pop_melts_but_melts_no_other():
    chain = chain_of("""
        #.....
        c...#.
        AAAA##
    """)
    assert (chain.melted, chain.points) == (2, 40)
    assert chain.board == Board.parse("#...##")


def test_only_a_chain_clears_all():
    assert chain_of("AAAA#.").is_all_clear
    assert not chain_of("AAAAB.").is_all_clear
    assert not chain_of("").is_all_clear


def test_the_ruleset_sets_every_number():
    ruleset = Ruleset(
        id="odd",
        pop_size=3,
        bonbon_points=7,
        chain_bonus_factor=5,
        group_bonus_limit=1,
        colour_bonus=11,
    )
    assert chain_of("C..... BBB... AAAAA. CC####", ruleset).working == "8×7×12 + 3×7×15"
