from datetime import date, timedelta

import pytest

from speedbonbon.engine import Mode
from speedbonbon.service.boards import kinds
from speedbonbon.service.boards.index import Measure
from speedbonbon.service.boards.names import boards_of
from speedbonbon.service.boards.periods import Period, Span
from speedbonbon.service.boards.ranking import added_up
from tests.service.harness import DAY
from tests.service.scores import score


def week_of(day):
    monday = day - timedelta(day.weekday())
    return Span(f"{day:%G-W%V}", monday, monday + timedelta(6))


@pytest.fixture
def weekly_sum(monkeypatch):
    week = Period(week_of, r"\d{4}-W\d\d", date.fromisoformat)
    row = kinds.Kind((Mode.DAILY,), week, added_up, (Measure.SCORE,))
    monkeypatch.setattr(kinds, "KINDS", (*kinds.KINDS, row))
    boards_of.cache_clear()
    yield "daily.classic-1.2027-W02.score"
    boards_of.cache_clear()


def test_a_new_kind_of_board_is_one_row(weekly_sum, server):
    for points in (100, 20, 3, 4000):  # Friday to Monday
        score(server, "a", points, mode=Mode.DAILY)
        server.clock.advance(DAY)
    assert weekly_sum in [board.name for board in server.reader.list_boards("2027-01-15").boards]
    assert server.standings(weekly_sum) == [("a", 123)]
    assert server.restart().reader.get_leaderboard(weekly_sum).board.final
    assert server.standings("daily.classic-1.2027-01-16.score") == [("a", 20)]
