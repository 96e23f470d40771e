"""Dates and times as a workbook's serial numbers. Workbooks differ in the day from which they count."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta

from ..interop import Uno

_DAY = timedelta(days=1)


class Calendar:
    def __init__(self, document: Uno) -> None:
        zero = document.NullDate
        self._zero = datetime(zero.Year, zero.Month, zero.Day)
        self._first = self._zero.toordinal()

    def serial(self, moment: date | time) -> float:
        if isinstance(moment, time):
            moment = datetime.combine(self._zero, moment)
        elif not isinstance(moment, datetime):
            return float(moment.toordinal() - self._first)
        return (moment - self._zero) / _DAY

    def day(self, serial: float) -> date | float:
        """A date, with its time if it has one. A number outside the calendar stays a number."""
        try:
            if serial % 1:
                return self._zero + timedelta(milliseconds=round(serial * 86_400_000))
            return date.fromordinal(self._first + int(serial))
        except (OverflowError, ValueError):
            return serial

    def clock(self, serial: float) -> time | float:
        """A time of day. A duration of a day or more stays a number."""
        milliseconds = round(serial * 86_400_000)
        if not 0 <= milliseconds < 86_400_000:
            return serial
        return (self._zero + timedelta(milliseconds=milliseconds)).time()
