"""How long a board runs before the next of its kind begins."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from speedbonbon.service.base.days import parse_day


class Span(NamedTuple):
    """The days whose runs one board counts."""

    label: str
    """Its part of the board's name."""
    first: date
    last: date


class Period(NamedTuple):
    span_of: Callable[[date], Span]
    pattern: str
    """A regular expression for its labels."""
    day_in: Callable[[str], date] | None
    """Reads a label, or raises `ValueError`. None if there is only one span, which never ends."""


ALL_TIME = Period(lambda _: Span("", date.min, date.max), "", None)
DAY = Period(lambda day: Span(day.isoformat(), day, day), "[^.]*", parse_day)
