from random import Random

import pytest

from speedbonbon.engine import Mode
from speedbonbon.replays.verdict import Status
from speedbonbon.service.ledger.facts import Action
from speedbonbon.v1.run_pb2 import Run
from tests.service.harness import DAY, ENDLESS, refused
from tests.service.scores import decide, score

pytestmark = pytest.mark.contract

CHAIN = "endless.classic-1.chain"


def rows(page):
    return [(entry.rank, entry.player_id) for entry in page.entries]


@pytest.fixture
def ladder(server):
    """25 players, of whom 12 are tied."""
    points = [900 - 10 * n for n in range(6)] + [500] * 12 + [100 - n for n in range(7)]
    Random(1).shuffle(points)
    for number, value in enumerate(points):
        score(server, f"p{number}", value)
    order = sorted(range(25), key=lambda number: -points[number])
    return [(rank, f"p{number}") for rank, number in enumerate(order, 1)]


def test_equalling_your_own_score_keeps_your_place(server):
    first = score(server, "a", 5000)
    score(server, "b", 5000)
    score(server, "a", 5000)
    score(server, "a", 10)
    for _ in range(2):
        assert server.standings() == [("a", 5000), ("b", 5000)]
        assert server.reader.get_leaderboard(ENDLESS).entries[0].run_id == first
        server.restart()


def test_the_chain_board_has_its_own_best_runs(server):
    score(server, "a", 9000, chain=2)
    score(server, "b", 100, chain=4)
    score(server, "a", 500, chain=4)
    assert server.standings() == [("a", 9000), ("b", 100)]
    assert server.standings(CHAIN) == [("b", 100), ("a", 500)]


def test_forward_backward_and_around_agree(server, ladder):
    def get(**options):
        return server.reader.get_leaderboard(ENDLESS, page_size=10, **options)

    pages = [get()]
    while pages[-1].next_page_token:
        pages.append(get(page_token=pages[-1].next_page_token))
    assert [rows(page) for page in pages] == [ladder[:10], ladder[10:20], ladder[20:]]
    assert {page.total_size for page in pages} == {25}

    back = [pages[-1]]
    while back[-1].previous_page_token:
        back.append(get(page_token=back[-1].previous_page_token))
    assert back[::-1] == pages

    for rank, player in ladder:
        start = min(max(rank - 5, 0), 15)
        assert rows(get(around_player_id=player)) == ladder[start : start + 10]
    middle = get(around_player_id=ladder[7][1])
    assert rows(get(page_token=middle.previous_page_token)) == ladder[:3]


def test_a_newcomer_between_two_pages_doubles_nobody(server, ladder):
    first = server.reader.get_leaderboard(ENDLESS, page_size=10)
    score(server, "new", 10_000)
    second = server.reader.get_leaderboard(ENDLESS, page_size=10, page_token=first.next_page_token)
    assert rows(second) == [(rank + 1, player) for rank, player in ladder[10:20]]
    assert second.cursor != first.cursor


def test_friends_keep_their_ranks_on_the_whole_board(server, ladder):
    friends = ladder[::5]
    names = [player for _, player in reversed(friends)] * 2 + ["stranger"]
    first = server.client().get_leaderboard(ENDLESS, page_size=3, player_ids=names)
    rest = server.client().get_leaderboard(
        ENDLESS, player_ids=names, page_token=first.next_page_token
    )
    assert (rows(first) + rows(rest), first.total_size) == (friends, 5)


@pytest.mark.parametrize(
    ("board", "options", "code", "reason"),
    [
        ("", {}, "INVALID_ARGUMENT", "BAD_BOARD_NAME"),
        ("daily.classic-1.2027-02-30.score", {}, "INVALID_ARGUMENT", "BAD_DAY"),
        ("daily.classic-1.0001-01-01.score", {}, "INVALID_ARGUMENT", "BAD_DAY"),
        ("daily.classic-1.2027-01-16.score", {}, "NOT_FOUND", "DAY_NOT_BEGUN"),
        ("endless.other.score", {}, "NOT_FOUND", "BOARD_NOT_FOUND"),
        (ENDLESS, {"page_size": 1001}, "INVALID_ARGUMENT", "BAD_PAGE_SIZE"),
        (ENDLESS, {"page_size": -1}, "INVALID_ARGUMENT", "BAD_PAGE_SIZE"),
        (ENDLESS, {"page_token": "é"}, "INVALID_ARGUMENT", "BAD_PAGE_TOKEN"),
        (ENDLESS, {"around_player_id": "x"}, "NOT_FOUND", "PLAYER_NOT_ON_BOARD"),
        (ENDLESS, {"player_ids": ["x"] * 1001}, "INVALID_ARGUMENT", "TOO_MANY_PLAYERS"),
    ],
)
def test_a_bad_request_names_its_cause(server, board, options, code, reason):
    with refused(code, reason):
        server.reader.get_leaderboard(board, **options)


def test_a_token_of_another_board_is_refused(server, ladder):
    token = server.reader.get_leaderboard(ENDLESS, page_size=1).next_page_token
    with refused("INVALID_ARGUMENT", "BAD_PAGE_TOKEN"):
        server.reader.get_leaderboard(CHAIN, page_token=token)


def test_player_ids_stay_text(server):
    names = ["'; DROP TABLE facts; --", "a\x00b", "\x1b[2J\n", "🍬" * 32, "=1+1", "A", "a", " a"]
    for points, name in enumerate(names):
        score(server, name, points)
    assert [name for name, _ in server.restart().standings()] == names[::-1]
    assert {server.reader.get_player_stats(name).runs for name in names} == {1}


def test_a_withdrawn_run_gives_way_to_the_next_best(server):
    score(server, "a", 300)
    best = score(server, "a", 900)
    score(server, "b", 300)
    decide(server, Action.WITHDRAW, "a", best)
    assert server.standings() == [("a", 300), ("b", 300)]
    assert server.restart().client("a").get_run(best).standing == Run.WITHDRAWN
    decide(server, Action.RESTORE, "a", best)
    assert server.standings() == [("a", 900), ("b", 300)]


def test_boards_equal_a_plain_model_after_any_history_and_after_a_rebuild(server):
    random, runs, approved, withdrawn, banned = Random(7), [], set(), set(), set()
    for _ in range(150):
        player, roll = f"p{random.randrange(6)}", random.random()
        if roll < 0.65 or not runs:
            mode, points = random.choice([Mode.ENDLESS, Mode.DAILY]), random.randrange(8) * 10
            status = Status.HELD if random.random() < 0.2 else Status.VERIFIED
            run = server.reader.get_run(score(server, player, points, 0, mode, status))
            runs.append(run)
            approved |= {run.run_id} if status is Status.VERIFIED else set()
        elif roll < 0.8:
            run = random.choice(runs)
            action = random.choice([Action.APPROVE, Action.WITHDRAW, Action.RESTORE])
            decide(server, action, run.player_id, run.run_id)
            marks = approved if action is Action.APPROVE else withdrawn
            (marks.discard if action is Action.RESTORE else marks.add)(run.run_id)
        elif roll < 0.86:
            decide(server, Action.UNBAN if player in banned else Action.BAN, player)
            banned ^= {player}
        elif roll < 0.97:
            server.clock.advance(DAY // 2)
        else:
            server.restart()

    def model(board):
        best = {}
        for run in sorted(runs, key=lambda run: -run.verdict.result.score):
            counts = run.run_id in approved - withdrawn and run.player_id not in banned
            if run.board == board and run.eligible and counts:
                best.setdefault(run.player_id, run.verdict.result.score)
        return list(best.items())

    expected = {run.board: model(run.board) for run in runs}
    for rebuild in (False, True, False):
        assert {board: server.standings(board) for board in expected} == expected
        server.restart(rebuild=rebuild)
