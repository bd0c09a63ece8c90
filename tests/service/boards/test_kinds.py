from datetime import date, timedelta

import pytest

from speedbonbon.engine import Mode
from speedbonbon.service.boards import kinds
from speedbonbon.service.boards.index import Measure
from speedbonbon.service.boards.names import boards_of
from speedbonbon.service.boards.periods import Period, Span
from speedbonbon.service.boards.ranking import added_up, best
from tests.service.harness import DAY, refused
from tests.service.scores import score


def week_of(day):
    monday = day - timedelta(day.weekday())
    return Span(f"{day:%G-W%V}", monday, monday + timedelta(6))


@pytest.fixture(autouse=True)
def weekly_boards(monkeypatch):
    week = Period(week_of, r"\d{4}-W\d\d", date.fromisoformat)
    rows = (
        kinds.Kind((Mode.DAILY,), week, added_up, (Measure.SCORE,)),
        kinds.Kind((Mode.ENDLESS,), week, best, (Measure.SCORE,)),
    )
    monkeypatch.setattr(kinds, "KINDS", kinds.KINDS + rows)
    boards_of.cache_clear()
    yield
    boards_of.cache_clear()


def test_a_new_kind_of_board_is_one_row(server):
    weekly_sum = "daily.classic-1.2027-W02.score"
    for points in (100, 20, 3, 4000):  # Friday to Monday
        score(server, "a", points, mode=Mode.DAILY)
        server.clock.advance(DAY)
    assert weekly_sum in [board.name for board in server.reader.list_boards("2027-01-15").boards]
    assert server.standings(weekly_sum) == [("a", 123)]
    assert server.restart().reader.get_leaderboard(weekly_sum).board.final
    assert server.standings("daily.classic-1.2027-01-16.score") == [("a", 20)]


def test_a_board_is_final_only_when_the_runs_of_its_mode_have_expired(server):
    for time, is_final in ("2027-01-18 23:59", False), ("2027-01-19 00:00", True):
        server.clock.advance_to(time)
        board = server.reader.get_leaderboard("endless.classic-1.2027-W02.score").board
        assert board.final == is_final


def test_a_label_that_names_no_period_is_refused(server):
    with refused("INVALID_ARGUMENT", "BAD_BOARD_NAME"):
        server.reader.get_leaderboard("endless.classic-1.2027-W99.score")
