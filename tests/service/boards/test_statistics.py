from itertools import zip_longest

import pytest

from speedbonbon.engine import Mode
from tests.service.harness import DAY, ENDLESS
from tests.service.scores import score

pytestmark = pytest.mark.contract


def test_statistics_add_up_the_runs_that_stand(server):
    score(server, "champion", 10**6)
    results = [server.play(mode=mode, pairs=40).verdict.result for mode in Mode]
    server.client().submit_run(server.client().start_run(Mode.ENDLESS).run_id, b"junk")
    server.client().start_run(Mode.ENDLESS)

    stats = server.client().get_player_stats()
    assert (stats.runs, stats.endless_runs, stats.daily_runs, stats.practice_runs) == (3, 1, 1, 1)
    histogram = [sum(n) for n in zip_longest(*(result.chains for result in results), fillvalue=0)]
    assert (stats.chains, stats.longest_chain) == (histogram, len(histogram))
    assert stats.pairs == sum(result.pairs for result in results)
    assert stats.best_daily_score == results[1].score
    best = stats.bests[0]
    assert (best.board, best.entry.rank, best.total_size) == (ENDLESS, 2, 2)
    assert best.entry.score == results[0].score
    assert len(stats.bests) == 4
    assert server.restart().client("other").get_player_stats("p") == stats


def test_a_streak_lasts_until_a_day_is_missed(server):
    seen = []
    for plays in (True, True, True, False, False, True):
        if plays:
            score(server, "p", 0, mode=Mode.DAILY)
        stats = server.client().get_player_stats()
        seen.append((stats.daily_streak, stats.longest_daily_streak))
        server.clock.advance(DAY)
    assert seen == [(1, 1), (2, 2), (3, 3), (3, 3), (0, 3), (1, 3)]


def test_a_stranger_has_empty_statistics(server):
    stats = server.reader.get_player_stats("nobody")
    assert (stats.player_id, stats.runs, len(stats.bests)) == ("nobody", 0, 0)
