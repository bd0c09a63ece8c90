from dataclasses import replace
from hashlib import shake_128
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from speedbonbon.engine import CLASSIC_1, Board, IllegalLock, Placement, Rotation
from speedbonbon.engine.computer import Level
from speedbonbon.engine.duel import Duel, Heat, HouseRules, choose_at
from speedbonbon.engine.duel.ladder import ladder_points
from speedbonbon.engine.duel.seat import CandyFlow, Parcel
from speedbonbon.engine.duel.sets import STRAIGHT_DOWN, DuelSet
from speedbonbon.engine.game import Foul
from speedbonbon.engine.generators import candy_drop_from
from speedbonbon.engine.pieces import Candy
from tests.engine.helpers import SEED, SamePair, board_of_heights, rulesets, seeds

FIRE = Placement(0, Rotation.ABOVE)
ASIDE = Placement(5, Rotation.ABOVE)

# A red bonbon in column 0 sets each of these off. The other half of the pair is left over.
PLAIN_CHAINS = {
    1: ".A.... .A.... .A....",
    2: ".B.... .AB... .AB... .AB...",
    3: ".BC... .ABC.. .ABC.. .ABC..",
    4: ".BCD.. .ABCD. .ABCD. .ABCD.",
}

house_rules = st.builds(
    HouseRules,
    sets_to_win=st.integers(1, 3),
    ripening_pairs=st.sampled_from([2, 3, 4, 0]),
    colours=st.integers(4, 5),
    heat=st.sampled_from(Heat),
)


def duel_on(first="", second="", pair="AE", rules=None, **first_seat):
    """Both seats get one pair for ever."""
    duel = Duel(CLASSIC_1, rules or HouseRules()).start_set(SEED)
    boards = (Board.parse(each) if isinstance(each, str) else each for each in (first, second))
    seats = [
        replace(
            seat,
            source=SamePair(pair),
            board=board,
            ruleset=HouseRules(colours=5).applied_to(CLASSIC_1),
        )
        for seat, board in zip(duel.seats, boards, strict=True)
    ]
    return replace(duel, sets=(DuelSet(SEED, (replace(seats[0], **first_seat), seats[1])),))


def idle(duel):
    while due := duel.current.next_time_out:
        duel = duel.lock(due.seat, due.placement, due.at_ms).duel
    return duel


@pytest.mark.parametrize(("steps", "candy"), [(1, 0), (2, 2), (3, 7), (4, 17)])
def test_a_plain_chain_sends_what_the_game_says(steps, candy):
    turn = duel_on(PLAIN_CHAINS[steps]).lock(0, FIRE, 100)
    assert [step.popped for step in turn.chain.steps] == [4] * steps
    assert turn.candy == CandyFlow(sent=candy)
    assert turn.duel.seats[1].candy_on_its_way == candy


def test_the_remainder_counts_towards_the_next_chain():
    assert duel_on(PLAIN_CHAINS[2]).lock(0, FIRE, 0).duel.seats[0].remainder == 280 - 2 * 120
    turn = duel_on(PLAIN_CHAINS[1], score=2 * 120 + 80).lock(0, FIRE, 0)
    assert (turn.candy.sent, turn.duel.seats[0].remainder) == (1, 0)


def test_a_chain_cancels_the_oldest_candy_first_whether_it_has_arrived_or_not():
    incoming = (Parcel(3, 0), Parcel(6, 9000), Parcel(1, 9500))
    turn = duel_on(PLAIN_CHAINS[3], incoming=incoming).lock(0, FIRE, 100)
    assert turn.candy == CandyFlow(cancelled=7)
    assert turn.duel.seats[0].incoming == (Parcel(2, 9000), Parcel(1, 9500))
    turn = duel_on(PLAIN_CHAINS[4], incoming=incoming).lock(0, FIRE, 100)
    assert turn.candy == CandyFlow(sent=7, cancelled=10)


@pytest.mark.parametrize(("at_ms", "dropped"), [(1149, 0), (1150, 2)])
def test_candy_arrives_when_the_senders_next_pair_appears(at_ms, dropped):
    duel = duel_on(PLAIN_CHAINS[2]).lock(0, FIRE, 100).duel
    assert duel.seats[0].appears_at_ms == 100 + 150 + 2 * 450
    assert duel.seats[1].candy_in_flight(at_ms) == 2 - dropped
    seat = duel.lock(1, ASIDE, at_ms).duel.seats[1]
    assert seat.board.piece_count == 2 + dropped
    assert seat.appears_at_ms == at_ms + 150 + (300 if dropped else 0)


def test_at_most_24_fall_at_once_and_none_after_a_pop():
    duel = duel_on(PLAIN_CHAINS[1], incoming=(Parcel(20, 0), Parcel(10, 0), Parcel(5, 9000)))
    drops = []
    for placement in (FIRE, ASIDE, Placement(4, Rotation.ABOVE), ASIDE):
        turn = duel.lock(0, placement, duel.seats[0].appears_at_ms)
        drops.append(turn.candy.dropped)
        duel = turn.duel
    assert (drops, duel.seats[0].candy_on_its_way) == ([0, 24, 6, 0], 5)


def test_an_all_clear_earns_no_points_and_wipes_what_its_chain_has_not_cancelled():
    duel = duel_on(
        ".B.... .AB... .AB... .AB...", pair="AA", incoming=(Parcel(9, 0), Parcel(4, 9000))
    )
    turn = duel.lock(0, FIRE, 0)
    assert turn.candy == CandyFlow(cancelled=2, wiped=11)
    assert (turn.duel.seats[0].score, turn.duel.seats[0].incoming) == (5 * 10 + 4 * 10 * 6, ())


@pytest.mark.parametrize("seat", [0, 1])
def test_the_seats_share_the_pairs_and_each_has_its_own_candy(seat):
    seats = Duel(CLASSIC_1).start_set(SEED).seats
    assert [seats[0].pair(n) for n in range(20)] == [seats[1].pair(n) for n in range(20)]
    block = shake_128(b"speedbonbon/candy" + SEED + bytes([seat])).digest(32)
    after, move = seats[seat].receiving(Parcel(9, 0)).after(ASIDE, 0)
    assert after.board == move.chain.board.with_pieces(candy_drop_from(block, 9, CLASSIC_1))


@pytest.mark.parametrize("ripening", [2, 3, 4, 0])
@pytest.mark.parametrize("colours", [4, 5])
def test_the_house_rules_choose_the_colours_and_the_ripening(colours, ripening):
    rules = HouseRules(colours=colours, ripening_pairs=ripening)
    seat = Duel(CLASSIC_1, rules).start_set(SEED).seats[0]
    assert len({colour for n in range(50) for colour in seat.pair(n)}) == colours
    seat, _ = seat.receiving(Parcel(6, 0)).after(ASIDE, 0)
    candy = [piece for _, piece in seat.board.pieces() if isinstance(piece, Candy)]
    assert [piece.countdown for piece in candy] == [ripening] * 6


@pytest.mark.parametrize(("heat", "seconds"), [("gentle", 60), ("normal", 40), ("hot", 25)])
def test_the_heat_follows_the_time_at_which_the_pair_appears(heat, seconds):
    seat = Duel(CLASSIC_1, HouseRules(heat=Heat(heat))).start_set(SEED).seats[0]
    before, after = (replace(seat, appears_at_ms=2000 * seconds + dt) for dt in (-1, 0))
    assert [(each.heat, each.fall_ms) for each in (before, after)] == [(2, 470), (3, 400)]
    assert after.deadline_ms == after.appears_at_ms + 12 * 400 + 9 * 500


@pytest.mark.parametrize(
    "choice",
    [{"sets_to_win": 0}, {"sets_to_win": 4}, {"ripening_pairs": 1}, {"ripening_pairs": False},
     {"colours": 3}, {"heat": "warm"}, {"stake": -1}],
)  # fmt: skip
def test_a_house_rule_that_no_table_has_is_named(choice):
    with pytest.raises(ValueError, match=f"^{next(iter(choice))} must be"):
        HouseRules(**choice)


def test_locks_come_in_time_order_with_seat_0_first():
    duel = duel_on()
    assert duel.lock(0, ASIDE, 100).duel.foul(1, ASIDE, 100) is None
    assert duel.lock(1, ASIDE, 100).duel.foul(0, ASIDE, 100) is Foul.OUT_OF_ORDER
    assert duel.lock(0, ASIDE, 100).duel.foul(1, ASIDE, 99) is Foul.OUT_OF_ORDER
    with pytest.raises(IllegalLock, match="has not appeared"):
        duel.lock(0, ASIDE, 100).duel.lock(0, ASIDE, 249)
    with pytest.raises(ValueError, match="a seat is 0 or 1"):
        duel.lock(2, ASIDE, 100)


def test_no_lock_passes_the_other_seats_time_out():
    duel = duel_on().lock(0, ASIDE, 5000).duel
    assert duel.current.next_time_out == (11_100, 1, STRAIGHT_DOWN)
    assert duel.foul(0, ASIDE, 11_100) is None
    assert duel.foul(0, ASIDE, 11_101) is Foul.OUT_OF_ORDER


def test_the_first_to_top_out_loses_unless_the_other_does_in_the_same_millisecond():
    high = board_of_heights(0, 0, 10, 0, 0, 0)
    duel = duel_on(high, high).lock(0, STRAIGHT_DOWN, 100).duel
    assert (duel.current.winner, duel.winner) == (1, 1)
    assert duel.foul(1, STRAIGHT_DOWN, 101) is Foul.MOVE_AFTER_END
    assert duel.lock(1, ASIDE, 100).duel.winner == 1
    drawn = duel.lock(1, STRAIGHT_DOWN, 100).duel
    assert (drawn.current.is_over, drawn.sets_won(0), drawn.sets_won(1)) == (True, 0, 0)
    assert duel_on(high, high).lock(1, STRAIGHT_DOWN, 100).duel.current.next_time_out is None


@pytest.mark.parametrize("sets_to_win", [1, 2, 3])
def test_a_match_goes_on_until_one_seat_has_its_sets_and_each_set_starts_afresh(sets_to_win):
    duel = idle(Duel(CLASSIC_1, HouseRules(sets_to_win=sets_to_win)).start_set(SEED))
    assert (duel.current.is_over, duel.current.winner) == (True, None)
    for hasty in [0, 1] * (sets_to_win - 1) + [0]:
        assert duel.winner is None
        duel = duel.start_set(SEED)
        assert duel.current == DuelSet.start(CLASSIC_1, duel.house_rules, SEED)
        with pytest.raises(ValueError, match="not over"):
            duel.start_set(SEED)
        duel = idle(duel.lock(hasty, STRAIGHT_DOWN, 0).duel)
    assert (duel.winner, duel.sets_won(0), duel.sets_won(1)) == (1, sets_to_win - 1, sets_to_win)
    with pytest.raises(ValueError, match="has been won"):
        duel.start_set(SEED)


@given(rulesets, house_rules, seeds, st.integers(1, 120), st.tuples(*[st.sampled_from(Level)] * 2))
def test_candy_is_conserved(ruleset, rules, seed, candy_points, levels):
    ruleset = msgspec.structs.replace(ruleset, candy_points=candy_points)
    duel, random = Duel(ruleset, rules).start_set(seed), Random(seed)
    points = [0, 0]
    while not duel.current.is_over and sum(seat.pairs for seat in duel.seats) < 80:
        at_ms, number = min((seat.appears_at_ms, n) for n, seat in enumerate(duel.seats))
        placement = choose_at(duel.seats[number], levels[number], at_ms, random.getrandbits(32))
        turn = duel.lock(number, placement, at_ms)
        duel, points[number] = turn.duel, points[number] + turn.chain.points

        made = sum(total // candy_points for total in points)
        # Cancelling takes two pieces out of play: one just made, and one that was on its way.
        cancelled = sum(2 * seat.candy.cancelled for seat in duel.seats)
        wiped = sum(seat.candy.wiped for seat in duel.seats)
        dropped = sum(seat.candy.dropped for seat in duel.seats)
        on_its_way = sum(seat.candy_on_its_way for seat in duel.seats)
        assert made == cancelled + wiped + dropped + on_its_way


@pytest.mark.parametrize(
    ("sets", "won", "chain", "against", "working"),
    [
        (2, True, 4, None, "2×10 + 20 + 4×3 = 52"),
        (1, False, 0, None, "1×10 + 0×3 = 10"),
        (3, True, 10, None, "3×10 + 20 + 10×3 = 80"),
        (3, True, 11, Level.STRONG, "(3×10 + 20 + min(11×3, 30)) × 1.5 = 120"),
        (1, True, 1, Level.EASY, "(1×10 + 20 + 1×3) × 0.5 = 16.5 → 17"),
        (0, False, 3, Level.EASY, "(0×10 + 3×3) × 0.5 = 4.5 → 5"),
        (0, False, 0, Level.NORMAL, "(0×10 + 0×3) × 1 = 0"),
    ],
)
def test_ladder_points_show_their_working(sets, won, chain, against, working):
    points = ladder_points(CLASSIC_1, sets, won, chain, against)
    assert (points.working, points.total) == (working, int(working.split()[-1]))


@pytest.mark.parametrize(
    ("parcel", "fires"), [(Parcel(12, 0), True), (Parcel(0, 0), False), (Parcel(12, 5000), False)]
)
def test_the_strong_player_counters_with_a_chain_that_it_would_otherwise_keep(parcel, fires):
    seat = duel_on(PLAIN_CHAINS[3]).seats[0].receiving(parcel)
    _, move = seat.after(choose_at(seat, Level.STRONG, 0), 0)
    assert (len(move.chain.steps), move.candy.cancelled) == ((3, 7) if fires else (0, 0))
