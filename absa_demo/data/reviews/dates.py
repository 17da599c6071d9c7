"""Read dates as people type them. Day and month are never guessed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Literal

import regex
from icu4py.messageformat import MessageFormat

from absa_demo.text.language import LANGUAGE_NAMES

DateOrder = Literal["day-first", "month-first"]
Readings = tuple[date | None, date | None]  # day first, and month first

_TIME = re.compile(
    r"t?(?P<hour>\d{1,2}):(?P<minute>\d\d)(:(?P<second>\d\d)([.,]\d+)?)?"
    r"\s*(?P<half>[ap]m)?\s*(z|(gmt|utc)?[+-]\d\d?(:?\d\d)?)?"
)
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})\s*[-/.年년]\s*(\d\d?)(?:\s*[-/.月월]\s*(\d\d?))?(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)(?:[-/.] ?| )(\d\d?)(?:[-/.] ?| )(\d{4}|\d\d)(?!\d)")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_NUMBER = re.compile(r"(\d{5}|\d{8,10}|\d{13})(\.\d+)?")
_WORD = regex.compile(r"[\p{Thai}--\d][[\p{Thai}.]--\d]*|[\p{L}\p{M}]+", regex.V1)  # as ม.ค. is
_FILLERS = ("st", "nd", "rd", "th", "of", "de", "at", "年", "月", "日")
_SPREADSHEET_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)
_BUDDHIST_ERA = 543  # years ahead


@dataclass(frozen=True)
class Dates:
    values: list[date | None]
    ambiguous: str | None = None  # a value that reads both ways, when nothing settles the order


@cache
def _months() -> dict[str, int]:
    """Return the number of each month's name, from ICU. A name for two months is left out."""
    numbers = defaultdict(set)
    for language in LANGUAGE_NAMES:
        names = MessageFormat("{d,date,MMMM|MMM|LLLL}", f"{language}@calendar=gregorian")
        for month in range(1, 13):
            for name in names.format({"d": date(2024, month, 15)}).lower().split("|"):
                numbers[name.replace(".", "")].add(month)
    return {name: min(months) for name, months in numbers.items() if len(months) == 1}


def _words(text: str) -> list[str]:
    return [word.replace(".", "") for word in _WORD.findall(text) if word not in _FILLERS]


def _date(year: int, month: int, day: int, is_thai: bool = False) -> date | None:
    if year < 100:
        year += 2000 if year < 50 else 2500 if is_thai else 1900
    if year >= 1900 + _BUDDHIST_ERA:
        year -= _BUDDHIST_ERA
    try:
        return date(year, month, day) if 1900 <= year < 2100 else None
    except ValueError:
        return None


def _from_number(digits: str) -> date | None:
    """Read 20240325, a spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    number = int(digits)
    if len(digits) == 8:
        return _date(number // 10_000, number // 100 % 100, number % 100)
    if len(digits) == 5:
        found = _SPREADSHEET_EPOCH + timedelta(days=number)
    else:
        found = _UNIX_EPOCH + timedelta(seconds=number // 1000 if len(digits) == 13 else number)
    return found if found.year < 2100 else None


def _from_month_name(text: str, is_thai: bool) -> date | None:
    numbers = re.findall(r"\d+", text)
    if not 1 <= len(numbers) <= 2 or max(map(len, numbers)) > 4:
        return None
    words = _words(text)
    *day, year = sorted(numbers, key=lambda number: len(number) == 4)
    # A short year needs a bare date, or "1 year 11 months ago" would be in Spanish August.
    is_year = len(year) == 4 or (len(year) == 2 and day and len(words) <= 2)
    # The last name counts, since a weekday comes first and Spanish "mar" is also Tuesday.
    month = next(filter(None, map(_months().get, reversed(words))), None)
    if not (month and is_year):
        return None
    return _date(int(year), month, int(day[0]) if day else 1, is_thai)


def readings(value: str, is_thai: bool = False) -> Readings:
    """Return the date read day first, and read month first. For most spellings the two agree."""
    text = _TIME.sub(" ", value[:100].lower()).strip()
    if match := _YEAR_FIRST.search(text):
        found = _date(int(match[1]), int(match[2]), int(match[3] or 1))
    elif match := _YEAR_LAST.search(text):
        first, second, year = map(int, match.groups())
        return _date(year, second, first, is_thai), _date(year, first, second, is_thai)
    elif match := _MONTH_YEAR.fullmatch(text):
        found = _date(int(match[2]), int(match[1]), 1)
    elif match := _NUMBER.fullmatch(text):
        found = _from_number(match[1])
    else:
        found = _from_month_name(text, is_thai)
    return found, found


def time_of_day(value: str) -> time | None:
    """Return the time in a date. Midnight gives None, since programs add it to plain days."""
    if not (clock := _TIME.search(value[:100].lower())):
        return None
    hour, minute, second = (int(clock[unit] or 0) for unit in ("hour", "minute", "second"))
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "pm")
    is_valid = hour < 24 and minute < 60 and second < 60
    return time(hour, minute, second) if is_valid and (hour or minute or second) else None


def exact_moment(value: str, day: date | None) -> datetime | None:
    """Return the `day` that was read from a value, with its time, for an export to write.

    Return None if the value says more or less than that, as "Stayed on 3 May" and "May 2024" do.
    """
    rest = _TIME.sub(" ", value.lower())
    numbers, words = re.findall(r"\d+", rest), _words(rest)
    is_a_day = len(numbers + words) == 3 or (not words and list(map(len, numbers)) in ([5], [8]))
    if not day or not is_a_day or not all(word in _months() for word in words):
        return None
    return datetime.combine(day, time_of_day(value) or time())


def parse_dates(
    values: Iterable[str], order: DateOrder | None = None, is_thai: bool = False
) -> Dates:
    """Read a column. A date like 25/03/2024 settles its order, unless another contradicts it."""
    values = list(values)
    both = {value: readings(value, is_thai) for value in dict.fromkeys(values)}
    if order is None:
        day_first = any(by_day and not by_month for by_day, by_month in both.values())
        month_first = any(by_month and not by_day for by_day, by_month in both.values())
        if day_first != month_first:
            order = "day-first" if day_first else "month-first"
        elif unsure := next((v for v, (a, b) in both.items() if a and b and a != b), None):
            return Dates([None] * len(values), ambiguous=unsure)
    at = 1 if order == "month-first" else 0
    return Dates([both[value][at] or both[value][1 - at] for value in values])


def stray_days(days: set[date]) -> set[date]:
    """Return the few days that lie far from the rest, as a mistyped year or 1970-01-01 does."""
    tomorrow = date.today() + timedelta(days=1)
    future = {day for day in days if day > tomorrow}
    if 4 * len(future) > len(days):  # then they are no slips
        future = set()
    rest = sorted(days - future)
    if len(rest) < 8:
        return future
    # The bulk leaves out 2% at each end. Old reviews do trail off, so they may lie much further.
    first, last = rest[1 + len(rest) // 50], rest[-2 - len(rest) // 50]
    reach = max(last - first, timedelta(days=365))
    earliest = first - max(2 * reach, timedelta(days=15 * 365))
    return future | {day for day in days if not earliest <= day <= last + reach}
