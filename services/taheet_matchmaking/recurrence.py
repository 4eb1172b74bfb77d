"""Times on the clocks of a named place.

A time that daylight saving skips is moved on by the length of the gap, and one that comes twice is taken the
first time. Both are what a `datetime` with `fold=0` means.
"""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from taheet_text.spelling import ascii_digits, tidy

LONGEST_TYPED = 100
_CLOCK = r"([0-9]{1,2}) ?[:.] ?([0-9]{2})"
_DATE = r"([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})"


@dataclass(frozen=True, slots=True)
class Recurrence:
    at: time
    zone: str
    #: From 1 for Monday; none for every day.
    weekdays: tuple[int, ...] = ()

    def next_after(self, after_ms: int) -> int:
        # From the day before, whose time a gap may have moved past midnight.
        day = datetime.fromtimestamp(after_ms // 1000, ZoneInfo(self.zone)).date() - timedelta(1)
        while True:
            at_ms = moment_ms(datetime.combine(day, self.at), self.zone)
            if at_ms > after_ms and (not self.weekdays or day.isoweekday() in self.weekdays):
                return at_ms
            day += timedelta(1)


def moment_ms(local: datetime, zone: str) -> int:
    return round(local.replace(tzinfo=ZoneInfo(zone)).timestamp() * 1000)


def read_zone(typed: str) -> str:
    """
    >>> read_zone(" america/new york ")
    'America/New_York'
    """
    if zone := _zones().get(_plain(typed).lower().replace(" ", "_")):
        return zone
    raise ValueError("must name a time zone, such as Asia/Riyadh")


def read_clock(typed: str) -> time:
    """
    >>> read_clock("٢٠:٣٠")
    datetime.time(20, 30)
    """
    if (found := re.fullmatch(_CLOCK, _plain(typed))) and int(found[1]) < 24 and int(found[2]) < 60:
        return time(int(found[1]), int(found[2]))
    raise ValueError("must be a time on a 24-hour clock, such as 20:30")


def read_local(typed: str) -> datetime:
    try:
        if found := re.fullmatch(f"{_DATE}[ Tt](.*)", _plain(typed)):
            return datetime.combine(date(*map(int, found.groups()[:3])), read_clock(found[4]))
    except ValueError:
        pass
    raise ValueError("must be a date and a time, such as 2027-03-20 20:30")


def read_daily(typed: str) -> Recurrence:
    """A time and a zone, as in "20:00 Asia/Riyadh"."""
    clock, _, zone = _plain(typed).partition(" ")
    return Recurrence(read_clock(clock), read_zone(zone))


def _plain(typed: str) -> str:
    return ascii_digits(tidy(typed[:LONGEST_TYPED]))


@cache
def _zones() -> dict[str, str]:
    # "localtime" is the machine's own zone, which replicas need not share.
    return {name.lower(): name for name in available_timezones() - {"localtime"}}
