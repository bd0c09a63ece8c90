import contextlib
import sqlite3
from random import Random

import pytest

from docs.examples import board_copy
from speedbonbon.engine import Mode
from speedbonbon.replays.verdict import Status
from speedbonbon.service.access.callers import Role
from speedbonbon.service.client import CallError, Client
from speedbonbon.v1.leaderboard_pb2 import Change
from speedbonbon.v1.review_pb2 import Decision
from speedbonbon.v1.run_pb2 import Run
from tests.service.harness import DAY, ENDLESS, HOUR, refused
from tests.service.scores import score

pytestmark = pytest.mark.contract


def all_changes(server, cursor="", page_size=3):
    changes = []
    while True:
        page = server.reader.list_changes(cursor, page_size=page_size)
        changes, cursor = changes + list(page.changes), page.cursor
        if page.caught_up:
            return changes


def on_the_score_board(change):
    return [
        e.entry.score if e.HasField("entry") else None for e in change.entries if e.board == ENDLESS
    ]


def test_each_change_brings_the_players_new_entry_or_its_removal(server):
    score(server, "a", 100)
    best = score(server, "a", 900)
    score(server, "a", 50)
    held = score(server, "b", 500, status=Status.HELD)
    server.client().submit_run(server.client().start_run(Mode.ENDLESS).run_id, b"junk")
    server.moderator.decide_run(best, Decision.WITHDRAW, "a private note")
    server.moderator.decide_run(held, Decision.APPROVE)
    server.moderator.ban_player("a")

    changes = all_changes(server)
    assert [(c.kind, c.player_id, c.result.score, on_the_score_board(c)) for c in changes] == [
        (Change.VERIFIED, "a", 100, [100]),
        (Change.VERIFIED, "a", 900, [900]),
        (Change.VERIFIED, "a", 50, []),
        (Change.WITHDRAWN, "a", 0, [100]),
        (Change.APPROVED, "b", 500, [500]),
        (Change.BANNED, "a", 0, [None]),
    ]
    assert "private" not in str(changes)
    for rebuild in (False, True):
        assert all_changes(server.restart(rebuild=rebuild)) == changes
    assert all_changes(server, changes[1].cursor, 1000) == changes[2:]


def test_a_consumer_can_start_from_a_board(server):
    score(server, "a", 100)
    cursor = server.reader.get_leaderboard(ENDLESS).cursor
    later = score(server, "b", 200)
    assert [change.run_id for change in all_changes(server, cursor)] == [later]


def test_a_bad_cursor_and_a_wrong_role_are_refused(server):
    epoch = server.reader.list_changes().cursor.partition(".")[0]
    for cursor, code, reason in [
        ("junk", "INVALID_ARGUMENT", "BAD_CURSOR"),
        (f"{epoch}.-1", "INVALID_ARGUMENT", "BAD_CURSOR"),
        (f"{epoch}.ffff", "OUT_OF_RANGE", "CURSOR_OUT_OF_RANGE"),
        ("other.0", "OUT_OF_RANGE", "CURSOR_OUT_OF_RANGE"),
    ]:
        with refused(code, reason):
            server.reader.list_changes(cursor)
        with refused(code, reason):
            next(server.reader.watch_changes(cursor))
    with refused("PERMISSION_DENIED", "ROLE_MISSING"):
        next(server.client().watch_changes())


def test_a_watcher_gets_changes_as_they_come_and_does_not_hold_up_a_stop(server):
    with Client(server.address, server.token("r", Role.READER), retry_seconds=0) as reader:
        batches = reader.watch_changes()
        assert next(batches).caught_up
        run_id = score(server, "a", 100)
        assert [change.run_id for change in next(batches).changes] == [run_id]
        assert server.metric("speedbonbon_feed_watchers") == 1
        server.stop()
        with refused("UNAVAILABLE", "STOPPING"):
            next(batches)


def test_a_stream_ends_with_its_token(server):
    token = server.token("r", Role.READER, server.clock.now().wall_ms // 1000 + 60)
    with Client(server.address, token) as reader:
        batches = reader.watch_changes()
        next(batches)
        server.clock.advance(HOUR)
        score(server, "a", 100)
        with refused("UNAUTHENTICATED", "TOKEN_EXPIRED"):
            next(batches)


class Crash(Exception):
    pass


@pytest.mark.parametrize("seed", range(3))
def test_the_example_consumers_copy_equals_the_boards(server, tmp_path, monkeypatch, seed):
    random, runs, boards, apply = Random(seed), [], set(), board_copy.apply

    def apply_or_crash(db, change):
        apply(db, change)
        if random.random() < 0.1:
            raise Crash

    def consume():
        with contextlib.closing(sqlite3.connect(tmp_path / "copy.db")) as db:
            board_copy.follow(server.reader, db, until_caught_up=True)
            return {board: board_copy.ranking(db, board) for board in boards}

    monkeypatch.setattr(board_copy, "apply", apply_or_crash)
    for _ in range(120):
        player, roll = f"p{random.randrange(8)}", random.random()
        if roll < 0.55 or not runs:
            mode = random.choice([Mode.ENDLESS, Mode.DAILY])
            status = Status.HELD if random.random() < 0.2 else Status.VERIFIED
            runs.append(
                score(server, player, random.randrange(9), random.randrange(4), mode, status)
            )
            boards |= {board.name for board in server.reader.list_boards().boards}
        elif roll < 0.72:
            action = random.choice([Decision.APPROVE, Decision.WITHDRAW, Decision.RESTORE])
            try:
                server.moderator.decide_run(random.choice(runs), action)
            except CallError as error:
                if error.reason != "RUN_NOT_FOUND":
                    raise
        elif roll < 0.82:
            random.choice(
                [server.moderator.ban_player, server.moderator.erase_player]
                + [server.moderator.unban_player] * 2
            )(player)
        elif roll < 0.86:
            server.clock.advance(DAY)
        elif roll < 0.89:
            server.restart()
        else:
            with contextlib.suppress(Crash):
                consume()

    monkeypatch.undo()
    pages = {board: server.reader.get_leaderboard(board).entries for board in boards}
    assert sum(map(len, pages.values())) > 4
    assert consume() == {
        board: [(entry.player_id, entry.run_id, entry.score) for entry in entries]
        for board, entries in pages.items()
    }


def test_a_change_says_where_it_left_its_run(server):
    first = server.play()
    server.play(mode=Mode.PRACTICE)
    server.moderator.decide_run(first.run_id, Decision.WITHDRAW)
    server.moderator.decide_run(first.run_id, Decision.RESTORE)
    server.moderator.ban_player("p")
    server.play()
    server.moderator.unban_player("p")
    for _ in range(2):
        assert [change.standing for change in server.reader.list_changes().changes] == [
            *(Run.RANKED, Run.UNRANKED, Run.WITHDRAWN, Run.RANKED),
            *(Run.STANDING_UNSPECIFIED, Run.WITHDRAWN, Run.STANDING_UNSPECIFIED),
        ]
        server.restart()
