"""The days of the daily, in the game's time zone."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from speedbonbon.service.base.errors import InvalidArgument, quoted

ONE_DAY = timedelta(days=1)
_FIRST_DAY = date(1971, 1, 1)


class Calendar:
    def __init__(self, time_zone: str) -> None:
        self._zone = ZoneInfo(time_zone)

    def day_at(self, wall_ms: int) -> date:
        return datetime.fromtimestamp(wall_ms // 1000, self._zone).date()

    def start_ms(self, day: date) -> int:
        return int(datetime.combine(day, time.min, self._zone).timestamp()) * 1000

    def end_ms(self, day: date) -> int:
        # Not the start plus 24 h: when the clocks change, a day has 23 or 25.
        return self.start_ms(day + ONE_DAY)


def parse_day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = None
    if day is None or day < _FIRST_DAY or day.isoformat() != text:
        raise InvalidArgument(
            "BAD_DAY", f"{quoted(text)} is not a day after 1970, such as 2027-03-28."
        )
    return day
