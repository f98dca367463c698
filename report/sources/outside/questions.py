"""What a table of forecasts can leave open: timing, level, sign and units. Each question names its option."""

from collections.abc import Iterator, Mapping, Sequence

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.measures import MAIN_VAR, measure_named
from riskbrief.analysis.outside.units import REFUSED_FACTOR, size_ratio
from riskbrief.analysis.outside_inputs import ColumnUse, DatedPnl
from riskbrief.report.sources.files.cells import shown
from riskbrief.report.sources.outside.headings import CURRENCIES, holds_losses, listed, states_timing
from riskbrief.report.sources.outside.options import BacktestOptions
from riskbrief.report.sources.outside.pnl import Figures, Place

# A VaR can be a gain on a rare day. On more days than this, the file has changed its convention on the way.
MOST_GAINS = 0.02

Forecasts = Mapping[ColumnUse, Figures]


def ask(
    uses: Sequence[ColumnUse],
    forecasts: Forecasts,
    pnl: DatedPnl,
    units: Mapping[str, frozenset[str]],
    options: BacktestOptions,
    place: Place,
) -> None:
    """Refuse the table if anything is open, with every question at once. `units` are those stated, by heading."""
    pnl_heading = next(use.heading for use in uses if use.role == "pnl")
    is_export = any(use.role == "made_on" for use in uses)
    topics = (
        _timing(uses, options),
        _level(forecasts, options),
        _var_sign(forecasts, options, place, rare_gains=is_export),
        _pnl_sign(pnl_heading, options),
        _units(forecasts, pnl, pnl_heading, units, options),
    )
    found = [question for topic in topics if (question := next(topic, None))]
    if len(found) > 1:
        numbered = " ".join(f"({number}) {question}." for number, question in enumerate(found, 1))
        raise InputError(f"{len(found)} things must be settled: {numbered}")
    if found:
        raise InputError(found[0])


def _timing(uses: Sequence[ColumnUse], options: BacktestOptions) -> Iterator[str]:
    if options.timing is None and not states_timing(uses):
        yield (
            "its headings are not date, pnl and var_99, so the day that a VaR is about cannot be told; give "
            "--timing for if each row's VaR was made the evening before, for that row's day, or --timing on if it "
            "was made at that day's close, for the next"
        )


def _level(forecasts: Forecasts, options: BacktestOptions) -> Iterator[str]:
    if bare := [use.heading for use in forecasts if "_" not in use.measure]:
        advice = (
            "give it, as in --level 99" if len(bare) == 1 else "give --level 99, or put each in its heading: var_99"
        )
        yield f"the confidence level of {listed(bare)} cannot be told; {advice}"
    elif options.level and not any(
        abs(measure_named(use.measure).level - (1 - options.level / 100)) < 1e-9 for use in forecasts
    ):
        yield f"--level {options.level:g} contradicts the headings {listed([use.heading for use in forecasts])}"


def _var_sign(forecasts: Forecasts, options: BacktestOptions, place: Place, *, rare_gains: bool) -> Iterator[str]:
    sign = -1 if options.var_sign == "negative" else 1
    for use, values in forecasts.items():
        given = [row for row, value in enumerate(values) if value is not None]
        wrong = [row for row in given if sign * (values[row] or 0) <= 0]
        if not wrong or ((options.var_sign or rare_gains) and len(wrong) <= MOST_GAINS * len(given)):
            continue
        heading, first = shown(use.heading), f"{place(wrong[0])}: {values[wrong[0]]:g}"
        if all(sign * (values[row] or 0) < 0 for row in given):
            other = "negative" if sign > 0 else "positive"
            yield f"{heading} is {other} on every day; if that is how the file writes a loss, give --var-sign {other}"
        elif len(wrong) <= MOST_GAINS * len(given):
            yield (
                f"{first} under {heading} is no loss; leave the cell empty if the figure is missing, "
                "or give --var-sign positive to test it as it stands"
            )
        else:
            yield (
                f"{heading} is zero or changes its sign ({first}, and {len(wrong) - 1:,} more); leave missing figures "
                "empty, write every loss with one sign, and give --var-sign negative if that is a minus"
            )


def _pnl_sign(heading: str, options: BacktestOptions) -> Iterator[str]:
    if options.pnl_sign is None and holds_losses(heading):
        yield f"say whether a positive number under {shown(heading)} is a loss or a profit: --pnl-sign loss or profit"


def _units(
    forecasts: Forecasts,
    pnl: DatedPnl,
    pnl_heading: str,
    units: Mapping[str, frozenset[str]],
    options: BacktestOptions,
) -> Iterator[str]:
    advice = (
        "give --var-scale with the factor that takes the VaR to the units of the profit and loss, or 1 if none does"
    )
    profits, scale = [value for value in pnl.values if value], options.var_scale or 1.0
    stated = {use: units[use.heading] for use in forecasts}
    ratios = {}
    for use, values in forecasts.items():
        level = measure_named(use.measure).level if "_" in use.measure else MAIN_VAR.level
        if profits and (given := [scale * value for value in values if value]):
            ratios[use] = size_ratio(profits, given, level)
    first, *others = forecasts
    for use in others:
        apart = ratios[use] / ratios[first] if use in ratios and first in ratios else 1
        if _differ(stated[first], stated[use]) or not 1 / REFUSED_FACTOR <= apart <= REFUSED_FACTOR:
            yield (
                f"{shown(first.heading)} and {shown(use.heading)} seem to be in different units; "
                "convert one, or test one at a time with --var-column"
            )
    if options.var_scale is None:
        if _differ(units[pnl_heading], stated[first]):
            yield f"{shown(pnl_heading)} and {shown(first.heading)} are marked with different units; {advice}"
        if not 1 / REFUSED_FACTOR <= (ratio := ratios.get(first, 1)) <= REFUSED_FACTOR:
            size = f"{ratio:,.0f} times as large as" if ratio > 1 else f"1/{1 / ratio:,.0f} of what"
            yield f"{shown(first.heading)} is about {size} {shown(pnl_heading)} suggests; {advice}"


def _differ(first: frozenset[str], second: frozenset[str]) -> bool:
    """A currency that only one column states is taken to be that of both."""
    currencies = first & CURRENCIES, second & CURRENCIES
    return first - CURRENCIES != second - CURRENCIES or (all(currencies) and currencies[0] != currencies[1])
