"""Dates in any spelling. Partial and impossible dates are read as far as they go."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from resolver.tables.normalising.folding import plain
from resolver.tables.normalising.wordlists import lines

LAST_YEAR = 2039
YEARS = range(1000, 2200)

_ISO = re.compile(r"([0-9]{4})-(0[0-9]|1[0-2])-([0-9]{2})")
_TIME = re.compile(
    r"(?:t|\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]\.?m\b\.?)?\s*(?:z|utc|gmt)?"
    r"(?:[+-]\d\d:?(?:\d\d)?)?"
)
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?(?:\s*([ap])\.?m)?")
_COMPACT_CLOCK = re.compile(r"\d{8}t?(\d\d)(\d\d)(\d\d)?()z?")
# Seconds or milliseconds since 1970, from 2001 to 2039.
UNIX_TIME = re.compile(r"((?:1[0-9]|2[01])[0-9]{8})(?:[0-9]{3}|\.[0-9]+)?")
_FLOAT = re.compile(r"^(\d{4,8})\.0$")
_PARTS = re.compile(r"[0-9]+|[^\W\d_]+")
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)[-/. ] ?(?:\d\d|\d{4})\b")
_NUMERALS = str.maketrans("〇一二三四五六七八九元", "01234567891")
# The year before each era's first.
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911}
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)


class Date(NamedTuple):
    """A missing part is 0."""

    year: int
    month: int = 0
    day: int = 0

    @property
    def possible(self) -> bool:
        return self.year in YEARS and 1 <= self.month <= 12 and 0 <= self.day <= 31

    @property
    def form(self) -> str:
        if self.day:
            return f"{self.year:04} {self.month:02} {self.day:02}"
        return f"{self.year:04} {self.month:02}" if self.month else f"{self.year:04}"


def parse_date(text: str, day_first: bool = True, last_year: int = LAST_YEAR) -> Date | None:
    """Read a date; two-digit years fall in the hundred years that end with `last_year`."""
    if iso := _ISO.fullmatch(text):
        return Date(int(iso[1]), int(iso[2]), int(iso[3]))
    if moment := _unix_time(text):
        return Date(moment.year, moment.month, moment.day)
    if _COMPACT_CLOCK.fullmatch(text.lower()):
        text = text[:8]
    if "年" in text:
        text = _in_western_digits(text)
    parts = _PARTS.findall(_FLOAT.sub(r"\1", _TIME.sub(" ", plain(text)).strip()))
    numbers = [part for part in parts if part.isdecimal()]
    named = [month for part in parts if (month := month_of(part))]
    if len(numbers) > 3 or any(len(number) > 14 for number in numbers):
        return None
    if named:
        # The last one, since a weekday comes first and "mar" is also Tuesday.
        return _with_month(named[-1], numbers, last_year)
    if len(numbers) == 1:
        return _compact(numbers[0], day_first, last_year)
    if len(numbers) == 2:
        year, month = numbers if len(numbers[0]) > 2 else numbers[::-1]
        return Date(_year(year, last_year), int(month)) if int(month) <= 12 else None
    return _numeric(numbers, day_first, last_year) if numbers else None


def time_of_day(text: str) -> int:
    """The seconds since midnight of a date that has a time, and else 0."""
    if moment := _unix_time(text):
        return 3600 * moment.hour + 60 * moment.minute + moment.second
    if not (found := _CLOCK.search(text.lower()) or _COMPACT_CLOCK.fullmatch(text.lower())):
        return 0
    hour = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
    return 3600 * hour + 60 * int(found[2]) + int(found[3] or 0)


def month_of(word: str) -> int:
    """The month that a folded word names, or 0."""
    return _months().get(word, 0)


def is_day_first(values: Sequence[str]) -> bool:
    """Whether a column writes the day before the month.

    Parts above 12 decide. Failing that, the reading wins under which more dates equal one that the
    column spells unambiguously; failing that, the day comes first.
    """
    score = 0
    doubtful, certain = [], set()
    for value in values:
        if not (found := _YEAR_LAST.match(value.strip())):
            certain.add(parse_date(value))
            continue
        first, second = int(found[1]), int(found[3])
        score += (12 < first <= 31 and second <= 12) - (12 < second <= 31 and first <= 12)
        doubtful.append(value)
    if not score:
        score = sum(
            (parse_date(it, True) in certain) - (parse_date(it, False) in certain)
            for it in doubtful
        )
    return score >= 0


def last_year_of(values: Sequence[str]) -> int:
    """The end of the century that is centred on the column's four-digit years."""
    found = (int(it) for value in values for it in re.findall(r"\b\d{4}\b", value))
    years = sorted(year for year in found if year in YEARS)
    if not years:
        return LAST_YEAR
    trim = len(years) // 50
    return min((years[trim] + years[-1 - trim]) // 2 + 50, LAST_YEAR + 10)


@cache
def _months() -> dict[str, int]:
    starts = {
        (name[:end], month)
        for month, names in enumerate(lines("months"), 1)
        for name in names
        for end in range(3, len(name) + 1)
    }
    meanings = Counter(start for start, _ in starts)
    return {start: month for start, month in starts if meanings[start] == 1}


def _in_western_digits(text: str) -> str:
    """A Chinese or Japanese date without its numerals and its era.

    >>> _in_western_digits("平成廿二年十一月"), _in_western_digits("二〇〇八年八月")
    ('2010年11月', '2008年8月')
    """

    def number(found: re.Match[str]) -> str:
        spelled = found[0].replace("廿", "二十").replace("卅", "三十").translate(_NUMERALS)
        tens, ten, ones = spelled.partition("十")
        return f"{tens or 1}{ones.strip('十') or 0}" if ten else spelled

    text = re.sub("[〇一二三四五六七八九十廿卅元]{1,4}(?=[年月日])", number, text)
    era = rf"({'|'.join(_ERAS)}) ?(\d{{1,3}})(?=年)"
    return re.sub(era, lambda it: str(_ERAS[it[1]] + int(it[2])), text)


def _unix_time(text: str) -> datetime.datetime | None:
    found = UNIX_TIME.fullmatch(text)
    return datetime.datetime.fromtimestamp(int(found[1]), datetime.UTC) if found else None


def _year(digits: str, last_year: int) -> int:
    return last_year - (last_year - int(digits)) % 100 if len(digits) <= 2 else int(digits)


def _with_month(month: int, numbers: list[str], last_year: int) -> Date:
    if not numbers:
        return Date(0, month)
    if len(numbers) == 1:
        only = numbers[0]
        return Date(0, month, int(only)) if len(only) == 1 else Date(_year(only, last_year), month)
    year, day = (numbers[0], numbers[1]) if int(numbers[0]) > 31 else (numbers[-1], numbers[0])
    return Date(_year(year, last_year), month, int(day))


def _numeric(numbers: Sequence[str], day_first: bool, last_year: int) -> Date:
    if len(numbers[0]) > 2 or (int(numbers[0]) > 31 and len(numbers[2]) <= 2):
        year, month, day = numbers
    elif day_first:
        day, month, year = numbers
    else:
        month, day, year = numbers
    if 12 < int(month) <= 31 and 0 < int(day) <= 12:
        month, day = day, month
    return Date(_year(year, last_year), int(month), int(day))


def _compact(digits: str, day_first: bool, last_year: int) -> Date | None:
    if len(digits) in (2, 3, 4) or (len(digits) == 1 and digits != "0"):
        return Date(_year(digits, last_year))
    if len(digits) == 5:
        day = _SPREADSHEET_EPOCH + datetime.timedelta(int(digits))
        return Date(day.year, day.month, day.day)
    if len(digits) == 6:
        month = Date(int(digits[:4]), int(digits[4:]))
        if month.possible and 1900 <= month.year <= LAST_YEAR:
            return month
        return _numeric([digits[:2], digits[2:4], digits[4:]], day_first, last_year)
    if len(digits) not in (7, 8):
        return None
    digits = digits.zfill(8)
    year_first = Date(int(digits[:4]), int(digits[4:6]), int(digits[6:8]))
    year_last = _numeric([digits[:2], digits[2:4], digits[4:8]], day_first, last_year)
    recent = 1900 <= year_last.year <= LAST_YEAR
    return year_last if recent and year_last.possible and not year_first.possible else year_first
