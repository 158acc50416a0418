"""Times as a history file spells them: ISO 8601, or whatever a spreadsheet has made of that."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from dateutil import parser
from django.utils.translation import gettext as _

YEARS = range(1990, 2100)
YEAR_LAST = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2\d{4}\b")
SERIAL = re.compile(r"\d{5}([.,]\d+)?")
EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
# Whatever a text leaves out is taken from these, so it shows as a difference between two readings.
BLANKS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))  # noqa: DTZ001
CHINESE = str.maketrans({"年": "-", "月": "-", "日": " ", "：": ":"})


class Moments:
    """It is given all of a file's times first, since one 25/3/2026 settles what every 4/3/2026 means."""

    def __init__(self, texts: Iterable[str], zone: ZoneInfo) -> None:
        self.zone = zone
        found = [match for text in texts if (match := YEAR_LAST.match(text))]
        day_first = any(int(each[1]) > 12 or each[2] == "." for each in found)
        self.day_first = None if day_first == any(int(each[3]) > 12 for each in found) else day_first

    def read(self, text: str) -> datetime | date:
        """A day if it gives no time. Raises ValueError with the reason."""
        found = self._parse(text)
        if found.year not in YEARS:
            raise ValueError(_("Check the year."))
        if isinstance(found, datetime):
            return (found if found.tzinfo else found.replace(tzinfo=self.zone)).astimezone(UTC)
        return found

    def _parse(self, text: str) -> datetime | date:
        with suppress(ValueError):
            return date.fromisoformat(text) if len(text) <= len("2026-03-16") else datetime.fromisoformat(text)
        if match := SERIAL.fullmatch(text):
            moment = EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
            return moment if match[1] else moment.date()
        is_year_last = bool(YEAR_LAST.match(text))
        if is_year_last and self.day_first is None:
            raise ValueError(_("The day cannot be told from the month. Write dates like 2026-03-16 09:00."))
        with suppress(ValueError, OverflowError):
            text, day_first = text.translate(CHINESE), is_year_last and self.day_first
            one, other = (parser.parse(text, default=each, dayfirst=day_first, tzinfos=_offset) for each in BLANKS)
            if one.date() == other.date() and str(one.year) in text:
                return one if one == other else one.date()
        raise ValueError(_("This is not a time. Write it like 2026-03-16 09:00."))


def _offset(name: str | None, seconds: int | None) -> int | None:
    """CST is the name of three zones."""
    if name and seconds is None:
        raise ValueError(name)
    return seconds
