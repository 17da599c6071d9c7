"""Read dates as people type them. Day and month are never guessed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal

DateOrder = Literal["day-first", "month-first"]

_MONTH_NAMES = (
    "january enero janvier januar januari gennaio janeiro ocak jan ene janv",
    "february febrero février februar februari febbraio fevereiro şubat feb févr",
    "march marzo mars märz maart maret março mart mar mär mrt",
    "april abril avril aprile nisan apr abr avr",
    "may mayo mai mei maggio maio mayıs",
    "june junio juin juni giugno junho haziran jun",
    "july julio juillet juli luglio julho temmuz jul juil",
    "august agosto août augustus agustus ağustos aug",
    "september septiembre septembre settembre setembro eylül sep sept",
    "october octubre octobre oktober ottobre outubro ekim oct okt",
    "november noviembre novembre novembro kasım nov",
    "december diciembre décembre dezember desember dicembre dezembro aralık dec dic déc dez",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_TIME = re.compile(
    r"t?(?P<hour>\d{1,2}):(?P<minute>\d\d)(:(?P<second>\d\d)([.,]\d+)?)?"
    r"\s*(?P<half>[ap]m)?\s*(z|[+-]\d\d:?\d\d)?"
)
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})\s*[-/.年]\s*(\d\d?)(?:\s*[-/.月]\s*(\d\d?))?(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)(?:[-/.] ?| )(\d\d?)(?:[-/.] ?| )(\d{4}|\d\d)(?!\d)")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_NUMBER = re.compile(r"(\d{5}|\d{8,10}|\d{13})(\.\d+)?")
_DATE_FILLERS = ("st", "nd", "rd", "th", "of", "de", "at", "年", "月", "日")
_SPREADSHEET_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)


@dataclass(frozen=True)
class Dates:
    values: list[date | None]
    ambiguous: str | None = None  # a value that reads both ways, when nothing settles the order


def _date(year: int, month: int, day: int) -> date | None:
    if year < 100:
        year += 2000 if year < 70 else 1900
    try:
        return date(year, month, day) if 1970 <= year < 2100 else None
    except ValueError:
        return None


def _from_number(digits: str) -> date | None:
    number = int(digits)
    if len(digits) == 8:
        return _date(number // 10_000, number // 100 % 100, number % 100)
    if len(digits) == 5:
        found = _SPREADSHEET_EPOCH + timedelta(days=number)
    else:
        found = _UNIX_EPOCH + timedelta(seconds=number // 1000 if len(digits) == 13 else number)
    return _date(found.year, found.month, found.day)


def _from_month_name(text: str) -> date | None:
    # The last name counts, since a weekday comes first and Spanish "mar" is also Tuesday.
    months = [_MONTHS[word] for word in re.findall(r"[^\W\d]+", text) if word in _MONTHS]
    numbers = re.findall(r"\d+", text)
    if not months or not 1 <= len(numbers) <= 2 or max(map(len, numbers)) > 4:
        return None
    if len(numbers) == 1:
        return _date(int(numbers[0]), months[-1], 1) if len(numbers[0]) == 4 else None
    day, year = sorted(numbers, key=lambda number: len(number) == 4)
    return _date(int(year), months[-1], int(day))


def readings(value: str) -> tuple[date | None, date | None]:
    """Return the date read day first, and read month first. For most spellings the two agree."""
    text = _TIME.sub(" ", value[:100].lower()).strip()
    if match := _YEAR_FIRST.search(text):
        found = _date(int(match[1]), int(match[2]), int(match[3] or 1))
    elif match := _YEAR_LAST.search(text):
        first, second, year = map(int, match.groups())
        return _date(year, second, first), _date(year, first, second)
    elif match := _MONTH_YEAR.fullmatch(text):
        found = _date(int(match[2]), int(match[1]), 1)
    elif match := _NUMBER.fullmatch(text):
        found = _from_number(match[1])
    else:
        found = _from_month_name(text)
    return found, found


def exact_moment(value: str, day: date | None) -> datetime | None:
    """Return the `day` that was read from a value, with its time, if they say all that it does.

    An export may put this in the value's place. "May 2024" and "Stayed on 3 May 2024" give None.
    """
    clock = _TIME.search(value := value.lower())
    parts = re.findall(r"\d+|[^\W\d]+", _TIME.sub(" ", value))
    parts = [part for part in parts if part not in _DATE_FILLERS]
    is_a_day = len(parts) == 3 or list(map(len, parts)) in ([5], [8])  # or 45376, or 20240325
    if not day or not is_a_day or not all(part.isdigit() or part in _MONTHS for part in parts):
        return None
    if not clock:
        return datetime.combine(day, time())
    hour, minute, second = (int(clock[unit] or 0) for unit in ("hour", "minute", "second"))
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "pm")
    try:
        return datetime.combine(day, time(hour, minute, second))
    except ValueError:
        return None


def parse_dates(values: Iterable[str], order: DateOrder | None = None) -> Dates:
    """Read a column. A date like 25/03/2024 settles its order, unless another contradicts it."""
    values = list(values)
    both = {value: readings(value) for value in dict.fromkeys(values)}
    if order is None:
        day_first = any(by_day and not by_month for by_day, by_month in both.values())
        month_first = any(by_month and not by_day for by_day, by_month in both.values())
        if day_first != month_first:
            order = "day-first" if day_first else "month-first"
        elif unsure := next((v for v, (a, b) in both.items() if a and b and a != b), None):
            return Dates([None] * len(values), ambiguous=unsure)
    at = 1 if order == "month-first" else 0
    return Dates([both[value][at] or both[value][1 - at] for value in values])
