from collections import defaultdict
from random import Random

import pytest

from speedbonbon.engine import CLASSIC_1, Placement, search_board
from speedbonbon.engine.search import encode_line
from speedbonbon.replays.fairplay.signals.copied_daily import (
    CHECKPOINTS,
    Sighting,
    copied_daily,
    fingerprints,
)
from tests.catalogue import hands, minds
from tests.engine.human_games import read_stretches
from tests.replays.fairplay.games import person, played, trace_of

ANNA, BEN = Sighting("anna", "run-a", witnessed=True), Sighting("ben", "run-b", witnessed=True)


@pytest.fixture(scope="module")
def original():
    return played(person())


def checkpoints_shared(original, mind):
    boards = fingerprints(trace_of(original)).items()
    copy = played(hands.fixed_time_in_play(300), mind=mind)
    return [pair for pair, _ in sorted(boards & fingerprints(trace_of(copy)).items())]


def test_a_retimed_copy_has_the_same_boards_until_it_goes_its_own_way(original):
    mind = minds.following(original.placements[:45], then=minds.casual(Random(1)))
    assert checkpoints_shared(original, mind) == [24, 30, 40]


def test_turning_a_pair_of_one_colour_hides_nothing(original):
    turned = []

    def mind(game):
        placement = original.placements[game.pairs]
        if game.pair().pivot != game.pair().partner or game.pairs > 20:
            return placement
        turned.append(game.pairs)
        return Placement(placement.partner_column, placement.rotation.turned(2))

    assert checkpoints_shared(original, mind) == list(CHECKPOINTS)
    assert turned


def test_an_equal_opening_is_ordinary(original):
    mind = minds.following(original.placements[:12], then=minds.casual(Random(1)))
    assert checkpoints_shared(original, mind) == []


def test_only_another_players_boards_count():
    own_earlier_run = BEN._replace(run_id="run-0")
    found = copied_daily(BEN, {24: ANNA, 30: ANNA, 40: own_earlier_run, 50: None})
    assert (found.value, found.other_run_id) == (2, "run-a")
    assert copied_daily(BEN, {24: BEN, 30: None}).value == 0
    assert copied_daily(BEN, {24: ANNA}) is None


def test_the_order_is_proved_only_if_both_were_witnessed():
    unwitnessed = ANNA._replace(witnessed=False)
    assert "unproved" not in copied_daily(BEN, {24: ANNA, 30: ANNA}).evidence
    assert "unproved" in copied_daily(BEN, {24: unwitnessed, 30: unwitnessed}).evidence
    assert "unproved" in copied_daily(unwitnessed, {24: BEN, 30: BEN}).evidence


def test_people_with_the_same_pairs_part_long_before_the_first_checkpoint(shared_data):
    def boards_after(pairs):
        sides = defaultdict(list)
        for board, moves, *_ in read_stretches(shared_data / "human_games.jsonl"):
            if board.piece_count == 0 and len(moves) >= pairs:
                line = encode_line(moves[:pairs])
                dealt = tuple(pair for pair, _ in moves[:12])
                sides[dealt].append(search_board(board, CLASSIC_1).play_line(line)[0])
        matches = [boards for boards in sides.values() if len(boards) == 2]
        return sum(one == other for one, other in matches), len(matches)

    assert boards_after(6)[0] > 10
    assert boards_after(13)[0] == boards_after(CHECKPOINTS[0])[0] == 0
    assert boards_after(CHECKPOINTS[0])[1] > 200
