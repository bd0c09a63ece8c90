"""When runs expire and days become final."""

import itertools
from datetime import date

from speedbonbon.engine.ruleset import Mode
from speedbonbon.service.base.clock import DAY_MS, HOUR_MS
from speedbonbon.service.base.days import Calendar
from speedbonbon.service.ledger.facts import Start, StoredRun
from speedbonbon.service.ledger.port import Ledger

_DAILY_GRACE_MS = 6 * HOUR_MS


class Schedule:
    def __init__(self, calendar: Calendar, ledger: Ledger) -> None:
        self.calendar = calendar
        self._ledger = ledger

    def due_ms(self, mode: Mode, day: date, started_ms: int) -> int:
        if mode is Mode.DAILY:
            return self.calendar.end_ms(day) + _DAILY_GRACE_MS
        return started_ms + DAY_MS

    def expire_ms(self, start: Start) -> int:
        return self._extended(start.started.wall_ms, start.due_ms)

    def has_expired(self, run: StoredRun) -> bool:
        if run.expired or run.judgement is not None:
            return run.expired
        now_ms = self._ledger.now().wall_ms
        return now_ms >= run.start.due_ms and now_ms >= self.expire_ms(run.start)

    def final_ms(self, day: date) -> int:
        """No daily of this day expires later."""
        due_ms = self.calendar.end_ms(day) + _DAILY_GRACE_MS
        opened = self._ledger.register.days.get(day)
        if opened is None:
            return due_ms
        # The two differ if the time zone was changed during the day.
        return self._extended(opened.opened_ms, max(due_ms, opened.due_ms))

    def is_final(self, day: date) -> bool:
        return self._ledger.now().wall_ms >= self.final_ms(day)

    def unfinished_days(self) -> list[date]:
        """The days on which a daily may still be judged: those not final, and one to spare."""
        newest_first = sorted(self._ledger.register.days, reverse=True)
        unfinished = list(itertools.takewhile(lambda day: not self.is_final(day), newest_first))
        return newest_first[: len(unfinished) + 1]

    def _extended(self, from_ms: int, due_ms: int) -> int:
        return self._ledger.register.extended_ms(from_ms, due_ms, self._ledger.now().wall_ms)
