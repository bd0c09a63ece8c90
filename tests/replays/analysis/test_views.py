from speedbonbon.engine import CLASSIC_1
from speedbonbon.replays.analysis.snapshot import rulesets_in, snapshot
from speedbonbon.replays.trace import read_trace
from tests.replays.archive.rows import archived, game, put


def test_each_chain_belongs_to_its_run_and_pair(folder, writer):
    games = {1: game(), 3: game(player_seed=1)}
    rejected = archived(2)._replace(trace=b"")
    put(writer, [archived(1, games[1]), rejected, archived(3, games[3])])
    with snapshot(folder) as db:
        rows = db.execute("SELECT * EXCLUDE (day, verdict_seq) FROM chains ORDER BY ALL").fetchall()
    assert rows == [
        (f"run-{seq}", pair, *turn[["steps", "points", "popped", "colours", "melted"]].item())
        for seq, (_, _, trace) in games.items()
        for pair, turn in enumerate(read_trace(trace), 1)
        if turn["steps"]
    ]


def test_survival_counts_a_quit_run_only_while_it_lasted(folder, writer):
    endings = [(1, "topped_out"), (1, "quit"), (3, "topped_out"), (3, "quit")]
    put(writer, [archived(seq, heat=h, ending=e) for seq, (h, e) in enumerate(endings)])
    with snapshot(folder) as db:
        rows = db.execute("SELECT heat, reached, surviving FROM survival ORDER BY 1").fetchall()
    assert rows == [(1, 4, 0.75), (2, 2, 0.75), (3, 2, 0.375)]


def test_a_ruleset_comes_back_whole(folder, writer):
    with snapshot(folder) as db:
        assert rulesets_in(db) == {CLASSIC_1.id: CLASSIC_1}
