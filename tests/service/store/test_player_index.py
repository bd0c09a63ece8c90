from random import Random

from speedbonbon.engine import Mode
from speedbonbon.service.ledger.facts import Expiry, Start
from speedbonbon.service.store import player_index
from speedbonbon.service.store.player_index import PlayerIndex
from speedbonbon.v1.review_pb2 import Decision
from speedbonbon.v1.run_pb2 import Run
from tests.service.harness import DAY
from tests.service.scores import score


def test_it_finds_every_number_across_its_merges(monkeypatch):
    monkeypatch.setattr(player_index, "_SORTED_AT", 8)
    monkeypatch.setattr(player_index, "_LARGEST_MERGE", 64)
    random, index, expected = (
        Random(0),
        PlayerIndex(),
        {key: [] for key in (-(2**63), -1, 5, 2**62 + 9)},
    )
    for seq in range(1, 1000):
        key = random.choice(list(expected))
        index.add(key, seq, Expiry("", "", 0))
        expected[key].append(seq)
    assert {key: index.seqs_of(key, Expiry).tolist() for key in expected} == expected
    assert index.seqs_of(5, Start).size == 0


def test_pages_hold_a_players_runs_even_if_all_players_share_a_slot(make_server, monkeypatch):
    monkeypatch.setattr(player_index, "_KEY_MASK", 0)
    server = make_server()
    expired = server.client().start_run(Mode.ENDLESS).run_id
    server.clock.advance(DAY - 1)
    slow = server.client().start_run(Mode.ENDLESS).run_id
    judged = [score(server, player, 1) for _ in range(12) for player in ("p", "q")][::2]
    server.client().submit_run(slow, b"")
    server.clock.advance(1)
    server.do_chores()
    still_open = server.client().start_run(Mode.ENDLESS).run_id
    for _ in range(2):
        own = [(run.run_id, run.state) for run in server.client().list_runs(page_size=2)]
        assert own == [
            (still_open, Run.OPEN),
            *((run_id, Run.JUDGED) for run_id in [*reversed(judged), slow]),
            (expired, Run.EXPIRED),
        ]
        by_verdict = [run.run_id for run in server.reader.list_runs("p", page_size=1)]
        assert by_verdict == [slow, *reversed(judged)]
        server.restart()


def test_running_totals_equal_those_that_are_added_up_afresh(server):
    first = server.play(pairs=20)
    for step in (
        lambda: server.play(mode=Mode.DAILY, pairs=30),
        lambda: server.moderator.decide_run(first.run_id, Decision.WITHDRAW),
        lambda: server.moderator.erase_player("p"),
    ):
        before = server.client().get_player_stats()
        step()
        running = server.client().get_player_stats()
        assert before != running == server.restart().client().get_player_stats()
