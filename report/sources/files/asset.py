"""One asset's series from its rows of a table, with what the columns beside the close say of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from math import isclose

from msgspec.structs import replace

from riskbrief.analysis.inputs import Correction, Prices, Source
from riskbrief.report.sources import corrections
from riskbrief.report.sources.calendars import repeats_on_shut_days
from riskbrief.report.sources.files import numbers
from riskbrief.report.sources.files.cells import shown
from riskbrief.report.sources.files.dates import intraday_row
from riskbrief.report.sources.files.table import Column, Table
from riskbrief.report.sources.files.words import Field, Role, field_of, is_adjusted, role_of
from riskbrief.report.sources.request import DecimalMark
from riskbrief.report.sources.series import Series

Values = Sequence[float | None]
NEARLY_ALL = 0.9
ROUNDING = 0.001  # by which a stated previous close may differ from the close before it


@dataclass(frozen=True)
class AssetReader:
    table: Table
    days: Sequence[date]  # of each row
    column: Column  # of closes
    mark: DecimalMark

    def closes(self, source: Source, rows: Sequence[int]) -> tuple[Series, list[int]]:
        """The closes as they stand, less an intraday one, and the row of each. A faulty day is left to the window."""
        live = intraday_row(self.table.dates, self.days, rows)
        values, unreadable = numbers.parse_numbers([self.column.cells[row] for row in rows], self.mark)
        closes = {row: close for row, close in zip(rows, values, strict=True) if close is not None and row != live}
        faults = {
            self.days[rows[index]]: f"{self.table.place(rows[index])}, column {shown(self.column.name)}: {fault}"
            for index, fault in unreadable.items()
        }
        row_of: dict[date, int] = {}
        is_long = 2 * len({self.days[row] for row in rows}) <= len(rows)
        for row, close in closes.items():
            day = self.days[row]
            if closes[first := row_of.setdefault(day, row)] != close and day not in faults:
                several = is_long or self.table.dates[first] != self.table.dates[row]
                faults[day] = (
                    f"{day} has two closes, {closes[first]} ({self.table.place(first)}) and {close} "
                    f"({self.table.place(row)}); "
                    + (
                        "this is not daily data for one series (a panel may need --asset-column)"
                        if several
                        else "remove the wrong one"
                    )
                )
        dates = tuple(sorted(row_of.keys() - faults.keys()))
        kept = [row_of[day] for day in dates]
        intraday = () if live is None else (Correction(self.days[live], "intraday"),)
        return Series(
            source, Prices(dates, tuple(closes[row] for row in kept)), corrections=intraday, faults=faults
        ), kept

    def prices(self, source: Source, rows: Sequence[int], calendar: str | None) -> Series:
        """The closes of days with trading, adjusted for what the file states, with their opens, highs and lows."""
        series, kept = self.closes(source, rows)
        closes = series.prices.closes
        unadjusted = self._beside("close", kept) if role_of(self.column.heading) == Role.ADJUSTED else closes
        series = replace(
            series,
            opens=self._like_the_close("open", kept, closes, unadjusted),
            highs=self._like_the_close("high", kept, closes, unadjusted),
            lows=self._like_the_close("low", kept, closes, unadjusted),
        )
        idle = _days_without_trading(series, self._beside("volume", kept), calendar)
        traded = corrections.without(series, [Correction(day, "no_trading") for day in idle])
        before = dict(zip(series.prices.dates, [None, *(unadjusted or closes)], strict=False))
        previous = dict(zip(series.prices.dates, self._beside("previous_close", kept) or (), strict=False))
        stated = [*self._splits(rows), *self._payouts(rows, before), *_restated_closes(traded.prices, previous)]
        return corrections.adjusted(traded, stated)

    def _columns(self, field: Field) -> list[Column]:
        others = (column for column in self.table.columns if column is not self.column)
        return [column for column in others if field_of(column.heading, self.column.heading) == field]

    def _values(self, column: Column, rows: Sequence[int]) -> Values:
        return numbers.parse_numbers([column.cells[row] for row in rows], self.mark)[0]

    def _beside(self, field: Field, rows: Sequence[int], *, adjusted: bool = False) -> Values | None:
        """The values of the one column that holds this field, if there is just one."""
        found = [column for column in self._columns(field) if is_adjusted(column.heading) == adjusted]
        return self._values(found[0], rows) if len(found) == 1 else None

    def _like_the_close(
        self, field: Field, rows: Sequence[int], closes: Sequence[float], unadjusted: Values | None
    ) -> tuple[float | None, ...] | None:
        if unadjusted is not closes and (values := self._beside(field, rows, adjusted=True)):
            return tuple(value or None for value in values)
        if not unadjusted or not (values := self._beside(field, rows)):
            return None
        return corrections.scaled(values, [raw and close / raw for close, raw in zip(closes, unadjusted, strict=True)])

    def _splits(self, rows: Sequence[int]) -> Iterator[tuple[Correction, bool]]:
        """Vendors write a two-for-one split as 2, 0.5, 2:1 or 1:2, so the prices must show which way it went."""
        for column in self._columns("split"):
            ratios = {cell: numbers.ratio(cell, self.mark) for cell in {column.cells[row] for row in rows}}
            for row in rows:
                if (ratio := ratios[column.cells[row]]) and ratio != 1:
                    yield from ((Correction(self.days[row], "split", way), False) for way in (1 / ratio, ratio))

    def _payouts(self, rows: Sequence[int], before: dict[date, float | None]) -> Iterator[tuple[Correction, bool]]:
        """Some vendors count a capital gain in the dividend too, so a day's payout is their sum or the larger."""
        paid: dict[date, dict[int, float]] = {}
        for column in self._columns("payout"):
            for row, amount in zip(rows, self._values(column, rows), strict=True):
                if amount and amount > 0:
                    paid.setdefault(self.days[row], {})[column.number] = amount
        for day, amounts in paid.items():
            if close := before.get(day):
                for amount in (sum(amounts.values()), max(amounts.values())):
                    yield Correction(day, "payout", 1 - amount / close), False


def _restated_closes(prices: Prices, previous: dict[date, float | None]) -> list[tuple[Correction, bool]]:
    """Where the exchange gives another previous close than the file's, it has adjusted for a split or payout.

    That is certain unless a weekday lies between the two, whose row may be missing. Where they differ day after
    day, the stated closes are on another basis, and say nothing.
    """
    dates = prices.dates
    factors = {
        at: stated / close
        for at, (day, close) in enumerate(zip(dates[1:], prices.closes, strict=False), 1)
        if close > 0 and (stated := previous.get(day)) and not isclose(stated, close, rel_tol=ROUNDING)
    }
    if len(factors) > (1 - NEARLY_ALL) * len(dates):
        return []
    alone = [at for at in factors if at - 1 not in factors and at + 1 not in factors]
    return [(Correction(dates[at], "previous_close", factors[at]), _follows(dates[at - 1], dates[at])) for at in alone]


def _follows(earlier: date, later: date) -> bool:
    return (later - earlier).days == (1 if later.weekday() else 3)


def _days_without_trading(series: Series, volumes: Values | None, calendar: str | None) -> set[date]:
    dates, closes = series.prices.dates, series.prices.closes
    repeats = {day for day, (before, close) in zip(dates[1:], pairwise(closes), strict=True) if close == before > 0}
    unsold = {day for day, volume in zip(dates, volumes or (), strict=False) if volume == 0}
    unopened = {day for day, opening in zip(dates, series.opens or (), strict=False) if opening is None}
    zeros = {day for day, close in zip(dates, closes, strict=True) if close == 0} & (unsold | unopened)
    # Indices often have a volume of zero on days when they moved, and then it says nothing.
    is_telling = len(unsold & (repeats | zeros)) >= NEARLY_ALL * len(unsold)
    return zeros | (unsold & repeats if is_telling else set()) | repeats_on_shut_days(dates, repeats, calendar)
