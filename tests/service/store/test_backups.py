import threading
from pathlib import Path

import pytest

from speedbonbon.engine import Mode
from speedbonbon.service.access.callers import Role
from speedbonbon.service.client import Client
from speedbonbon.v1.replay_pb2 import Verdict
from tests.service.harness import MINUTE, SECOND, Server, command, refused


def back_up(server, *words, code=0):
    server.clock.advance(SECOND)
    flags = ["--server", server.address, "--token", server.token("o", Role.OPERATOR)]
    return command("backup", *flags, *words, code=code).output.splitlines()[-1]


@pytest.fixture
def restored(tmp_path):
    server = Server(tmp_path / "restored")
    yield server
    server.stop()


def test_a_backup_under_load_restores_with_its_secrets(server, restored):
    before = server.play("a", Mode.DAILY)
    still_open = server.client("b").start_run(Mode.ENDLESS)
    cursor, token = server.reader.list_changes().cursor, server.token("b")
    done = threading.Event()

    def keep_playing():
        while not done.is_set():
            server.play(f"busy-{server.clock.now().steady_ms}", pairs=1)

    crowd = threading.Thread(target=keep_playing)
    crowd.start()
    backup = back_up(server)
    done.set()
    crowd.join()

    command("restore", backup, "--data", restored.data)
    restored.clock.advance(server.clock.now().steady_ms + MINUTE)
    restored.start()
    assert restored.client("a").get_run(before.run_id).verdict == before.verdict
    with Client(restored.address, token) as client:
        assert client.submit_run(still_open.run_id, b"").status == Verdict.VERIFIED
    assert not restored.client("a").start_run(Mode.DAILY).eligible
    assert (restored.data / "daily.secret").read_text() == (
        server.data / "daily.secret"
    ).read_text()
    assert (restored.data / "daily.secret").stat().st_mode & 0o777 == 0o600
    with refused("OUT_OF_RANGE", "CURSOR_OUT_OF_RANGE"):
        restored.reader.list_changes(cursor)
    new_cursor, standings = restored.reader.list_changes().cursor, restored.standings()
    assert restored.restart(rebuild=True).standings() == standings
    assert restored.reader.list_changes(new_cursor).caught_up


def test_a_restore_overwrites_nothing_and_takes_no_damaged_backup(server, restored):
    backup = Path(back_up(server))
    assert "holds a database" in command("restore", backup, "--data", server.data, code=1).output
    assert (
        "is not a backup" in command("restore", server.data, "--data", restored.data, code=1).output
    )
    (backup / "daily.secret").write_text("x" * 64)
    output = command("restore", backup, "--data", restored.data, code=1).output
    assert "damaged or incomplete: daily.secret" in output
    assert not restored.data.exists()


def test_old_backups_are_pruned_and_the_newest_is_a_metric(server):
    made = [back_up(server, "--keep", 2) for _ in range(3)]
    assert sorted(map(str, (server.data / "backups").iterdir())) == made[1:]
    server.do_chores()
    assert (
        server.metric("speedbonbon_backup_timestamp_seconds") == server.clock.now().wall_ms / 1000
    )


def test_a_failed_backup_names_its_cause_and_harms_nothing(make_server, tmp_path):
    (tmp_path / "file").touch()
    server = make_server(backups=str(tmp_path / "file"))
    assert "Not a directory" in back_up(server, code=1)
    assert server.play().verdict.status == Verdict.VERIFIED


def test_rotating_the_token_key_does_not_change_the_daily(server, restored):
    command("restore", back_up(server), "--data", restored.data)
    old_token = server.token("a")
    (restored.data / "token.key").unlink()
    seeds = {s.client().start_run(Mode.DAILY).seed for s in (server, restored.start())}
    assert len(seeds) == 1
    with Client(restored.address, old_token) as client, refused("UNAUTHENTICATED", "TOKEN_INVALID"):
        client.list_boards()
