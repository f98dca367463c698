"""Columns and options in, checked forecasts out. Nothing here knows of files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from statistics import median
from typing import Any

from msgspec.structs import replace

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.measures import leading_var, measure_named, shortfall_of
from riskbrief.analysis.outside_inputs import ColumnUse, DatedPnl, Outside, OutsideModel, Unused
from riskbrief.report.formats import counted
from riskbrief.report.sources.files.cells import shown
from riskbrief.report.sources.outside import questions
from riskbrief.report.sources.outside.headings import column_uses, key_of, listed, model_name, units_in
from riskbrief.report.sources.outside.options import BacktestOptions
from riskbrief.report.sources.outside.pnl import LONGEST_STEP, Figures, Place, checked_figures, checked_pnl

MOST_MODELS = 20
MOST_MEASURES = 12
UNNAMED = "supplied"  # the name of a model whose columns give it none
HORIZON_HEADINGS = ("days", "horizon", "holding_period")


def _row_number(row: int) -> str:
    return f"row {row + 1}"


@dataclass(frozen=True)
class Columns:
    """Columns of equal length by heading, the dates first.

    Those to which `column_uses` gives a date's role hold dates; the profit and loss and the forecasts hold numbers,
    with None or NaN for a missing one; the rest may hold anything.
    """

    values: Mapping[str, Sequence[Any]]
    place: Place = _row_number
    units: Mapping[str, frozenset[str]] = field(default_factory=dict)  # by heading: those written in its cells


def checked_forecasts(columns: Columns, options: BacktestOptions) -> Outside:
    """Return the forecasts ready to test. One refusal lists every question that an option must settle."""
    uses, place = column_uses(list(columns.values), options), columns.place
    heading = {use.role: use.heading for use in uses}
    days = columns.values[heading["date"]]
    _check_one_day(columns, days, heading.get("made_on"), options)
    figures = {
        use: checked_figures(columns.values[use.heading], use.heading, place)
        for use in uses
        if use.role in ("pnl", "forecast")
    }
    profits = figures.pop(next(use for use in uses if use.role == "pnl"))
    if options.pnl_sign == "loss":
        profits = [None if value is None else 0.0 - value for value in profits]
    idle = _idle_days(days, profits, list(figures.values()))
    rows = [row for row, day in enumerate(days) if day not in idle]
    pnl = checked_pnl([days[row] for row in rows], [profits[row] for row in rows], lambda row: place(rows[row]))
    figures = {
        use: [None if day in idle else x for day, x in zip(days, each, strict=True)] for use, each in figures.items()
    }

    units = {use.heading: units_in(use.heading) | columns.units.get(use.heading, frozenset()) for use in uses}
    questions.ask(uses, figures, pnl, units, options, place)
    factor = (-1 if options.var_sign == "negative" else 1) * (options.var_scale or 1.0)
    models, unused = dict[str, OutsideModel](), list[Unused]()
    for name, (own_rows, own) in _by_model(columns, heading.get("model"), figures, rows).items():
        model, reasons = _model(name, days, own_rows, own, factor, place)
        models |= {name: model} if model else {}
        unused += [Unused(name, reason) for reason in reasons]
    return Outside(
        pnl=pnl,
        models=_chosen_first(models, options.model),
        timing=options.timing or "for",
        var_sign=options.var_sign or "positive",
        pnl_sign=options.pnl_sign or "profit",
        var_scale=options.var_scale or 1.0,
        columns=tuple(replace(use, heading=use.heading[:60]) for use in uses),
        unused=tuple(unused),
        idle_days=len(idle),
    )


def _check_one_day(columns: Columns, days: Sequence[date], made_on: str | None, options: BacktestOptions) -> None:
    for heading, values in columns.values.items():
        if key_of(heading) in HORIZON_HEADINGS:
            for row, value in enumerate(values):
                if key_of(str(value)) not in ("", "1", "1.0", "1,0", "1d", "1_day"):
                    raise InputError(
                        f"{columns.place(row)} is for a horizon of {shown(str(value))}; keep only the rows for one day"
                    )
    if made_on is None:
        return
    if options.timing == "on":
        raise InputError("target_date gives the day that each VaR is for, so --timing on cannot apply")
    ahead = [(day - made).days for made, day in zip(columns.values[made_on], days, strict=True)]
    if min(ahead) < 1:
        raise InputError(
            f"{columns.place(ahead.index(min(ahead)))}: target_date is not after {shown(made_on)}, "
            "so that VaR was not made before its day"
        )
    if median(ahead) > LONGEST_STEP:
        raise InputError(f"target_date is mostly {median(ahead):g} days ahead, and the tests are for one-day forecasts")


def _idle_days(days: Sequence[date], profits: Figures, forecasts: list[Figures]) -> set[date]:
    """The days with only zeros or empty cells, as systems write a holiday. Zeros would pass for no exception."""
    rows = list(zip(days, profits, *forecasts, strict=True))
    return set(days) - {day for day, *row in rows if any(row)}


def _by_model(
    columns: Columns, model_heading: str | None, figures: dict[ColumnUse, list[float | None]], rows: list[int]
) -> dict[str, tuple[list[int], dict[str, Figures]]]:
    """Each model's rows, and its columns by measure. Names that differ only in case are one model."""
    groups: dict[str, list[int]] = {} if model_heading else {"": rows}
    for row in rows if model_heading else ():
        cell = columns.values[model_heading or ""][row]
        if not (
            name := model_name(cell if isinstance(cell, str) else "" if cell is None or cell != cell else str(cell))
        ):
            raise InputError(f"{columns.place(row)} names no model")
        groups.setdefault(name, []).append(row)
    found: dict[str, tuple[list[int], dict[str, Figures]]] = {}
    spelling: dict[str, str] = {}
    for group, own_rows in groups.items():
        for use, values in figures.items():
            name = f"{group} {use.model}".strip() or UNNAMED
            name = spelling.setdefault(name.casefold(), name)
            before, measures = found.get(name, ([], {}))
            found[name] = sorted({*before, *own_rows}), measures | {use.measure: values}
        if len(found) > MOST_MODELS:
            raise InputError(f"it has more than {MOST_MODELS} models, which is the limit")
    if len({use.measure for use in figures}) > MOST_MEASURES:
        raise InputError(f"it has more than {MOST_MEASURES} levels of VaR and ES, which is the limit")
    return found


def _model(
    name: str, days: Sequence[date], rows: list[int], figures: dict[str, Figures], factor: float, place: Place
) -> tuple[OutsideModel | None, list[str]]:
    """The model on the days of its main VaR, and why any part of it cannot be tested."""
    given = [measure_named(each) for each, values in figures.items() if any(values[row] is not None for row in rows)]
    if not any(each.kind == "var" for each in given):
        return None, ["it has no VaR"]
    main, row_of = figures[leading_var(given).name], dict[date, int]()
    for row in (row for row in rows if main[row] is not None):
        first = row_of.setdefault(days[row], row)
        if any(values[first] != values[row] for values in figures.values()):
            raise InputError(
                f"{place(first)} and {place(row)} give different forecasts for {days[row]}; "
                "if they are of different models, name each row's in a column headed model"
            )
    dates, numbers, reasons = sorted(row_of), dict[str, tuple[float, ...]](), []
    for measure in sorted(given, key=lambda each: each.kind == "es"):
        known = [factor * value for day in dates if (value := figures[measure.name][row_of[day]]) is not None]
        if len(known) < len(dates):
            reasons.append(f"{measure.name} is missing on {counted(len(dates) - len(known), 'day')}")
        elif measure.kind == "es" and measure not in (shortfall_of(measure_named(each)) for each in numbers):
            reasons.append(f"{measure.name} can be tested only beside the VaR of its own level")
        else:
            numbers[measure.name] = tuple(known)
    for larger, smaller in _ordered_pairs(list(numbers)):
        if median(a - b for a, b in zip(numbers[larger], numbers[smaller], strict=True)) < 0:
            raise InputError(
                f"{larger} of the model {shown(name)} is below its {smaller} on most days, which cannot be; "
                "check the headings, and that both columns are in the same units"
            )
    return OutsideModel(tuple(dates), numbers), reasons


def _ordered_pairs(names: list[str]) -> Iterator[tuple[str, str]]:
    """The pairs of measures in which the first cannot be the smaller loss."""
    measures = list(map(measure_named, names))
    for first in measures:
        for second in measures:
            if first != second and first.level <= second.level and (first.kind, second.kind) != ("var", "es"):
                yield first.name, second.name


def _chosen_first(models: dict[str, OutsideModel], wanted: str | None) -> dict[str, OutsideModel]:
    if not models:
        raise InputError("its columns of VaR hold no figures")
    if wanted is None:
        return models
    if not (found := [name for name in models if name.casefold() == model_name(wanted).casefold()]):
        raise InputError(f"it has no VaR of a model {shown(wanted)}; choose with --model from {listed(list(models))}")
    return {found[0]: models[found[0]]} | models


def last_day(pnl: DatedPnl) -> date:
    return max(day for day, value in zip(pnl.dates, pnl.values, strict=True) if value is not None)
