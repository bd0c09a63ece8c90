"""Telling that the clock had jumped ahead and is right again, from a clock that is now behind.

Days never go backward, or a daily could be played twice. The one exception is a clock that lands in
time which it had skipped: nobody has played those days.
"""

from msgspec.structs import replace

from speedbonbon.service.base.clock import DAY_MS, HOUR_MS
from speedbonbon.service.base.days import Calendar
from speedbonbon.service.ledger.facts import ClockReturned, Outage, Start
from speedbonbon.service.ledger.live_state import LiveState

_LEAST_JUMP_MS = 3 * HOUR_MS
"""A smaller one only makes a day begin early, which is better than calling it off."""

_FIRST_RELEASE_MS = 1_790_000_000_000
"""A clock that shows an earlier time has been reset."""


def clock_return(state: LiveState, calendar: Calendar, now_ms: int) -> ClockReturned | None:
    used = state.first_uses
    opened_ms = used.days[used.latest_day].opened_ms if used.days else 0
    skipped = state.outages.after(now_ms + _LEAST_JUMP_MS)
    if not skipped and opened_ms <= now_ms + _LEAST_JUMP_MS:
        return None
    latest_ms = max(opened_ms, skipped[-1].to_ms if skipped else 0)
    for jump in (outage for outage in skipped if _lands_in(outage, now_ms, latest_ms)):
        day = calendar.day_at(max(now_ms, jump.from_ms))
        # A clock that was behind and has been set right "skips" days that were really played.
        was_played = any(
            each.day > day and each.opened_ms < jump.to_ms for each in used.days.values()
        )
        if not was_played:
            return ClockReturned(now_ms, day)
    # A store's first hours have nothing before them to jump from.
    first_ms = min((opened.opened_ms for opened in used.days.values()), default=0)
    if latest_ms - first_ms < DAY_MS and _FIRST_RELEASE_MS < now_ms < first_ms - DAY_MS:
        return ClockReturned(now_ms, calendar.day_at(now_ms))
    return None


def due_after(returned: ClockReturned, start: Start) -> Start:
    """A run that began while the clock was ahead has its time from the clock's return."""
    ahead_ms = start.started.wall_ms - returned.returned_ms
    return replace(start, due_ms=start.due_ms - ahead_ms) if ahead_ms > 0 else start


def _lands_in(outage: Outage, now_ms: int, latest_ms: int) -> bool:
    """If we have served for longer after it than the way back, it is this clock that is wrong."""
    is_within = outage.from_ms - _LEAST_JUMP_MS <= now_ms
    return is_within and latest_ms - outage.to_ms < outage.to_ms - now_ms
