"""Each doubt is refused with the option that settles it, and with that option the plain table's numbers come back."""

from datetime import timedelta
from itertools import accumulate

import pytest

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.outside.options import BacktestOptions
from riskbrief.report.sources.outside.read import read_forecasts, read_pnl
from riskbrief.report.sources.request import DataSettings
from tests.support.outside import checked, times, vendor_columns, write_columns

PLAIN = vendor_columns(120)
DAYS, PNL, VAR = PLAIN.values()
BEFORE = [day - timedelta(1) for day in DAYS]


def with_cell(values, row, value):
    return [*values[:row], value, *values[row + 1 :]]


@pytest.mark.parametrize(
    ("columns", "named", "options"),
    [
        (PLAIN | {"var_99": times(-1, VAR)}, "--var-sign negative", {"var_sign": "negative"}),
        (PLAIN | {"var_99": times(0.001, VAR)}, "--var-scale", {"var_scale": 1000}),
        (PLAIN | {"var_99": times(100, VAR)}, "--var-scale", {"var_scale": 0.01}),
        ({"date": DAYS, "pnl": PNL, "var_99 (%)": VAR}, "marked with different units", {"var_scale": 1}),
        ({"date": DAYS, "P&L EUR": PNL, "VaR 99 USD": VAR}, "--var-scale", {"var_scale": 1, "timing": "for"}),
        ({"date": DAYS, "pnl": PNL, "var": VAR}, "--timing for.*--level 99", {"level": 99, "timing": "for"}),
        ({"COB": DAYS, "pnl": PNL, "var_99": VAR}, "--timing for", {"timing": "for"}),
        (PLAIN | {"as of date": BEFORE}, "--timing for", {"timing": "for"}),
        ({"date": DAYS, "loss": times(-1, PNL), "var_99": VAR}, "--pnl-sign", {"pnl_sign": "loss", "timing": "for"}),
        ({"date": DAYS, "actual pnl": times(2, PNL)} | PLAIN, "--pnl-column", {"pnl_column": "PnL"}),
        (
            {"date": DAYS, "pnl": PNL, "risk": VAR},
            "--var-column",
            {"var_column": "risk", "level": 99, "timing": "for"},
        ),
    ],
)
def test_what_is_open_is_asked_and_an_option_settles_it(columns, named, options):
    with pytest.raises(InputError, match=named):
        checked(columns)
    outside = checked(columns, **options)
    assert outside.pnl == checked(PLAIN).pnl
    assert outside.models["supplied"].numbers["var_99"] == pytest.approx(VAR)


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (PLAIN | {"var_99": VAR[:60] + times(-1, VAR[60:])}, {"var_sign": "positive"}, "changes its sign"),
        (PLAIN | {"var_99": with_cell(VAR, 7, 0)}, {}, "row 8: 0 under 'var_99' is no loss"),
        (PLAIN, {"var_sign": "negative"}, "positive on every day"),
        (PLAIN, {"level": 95}, "--level 95 contradicts"),
        (PLAIN, {"model": "other"}, "choose with --model from 'supplied'"),
        (PLAIN | {"var_95": times(1.2, VAR)}, {}, "var_99 of the model 'supplied' is below its var_95"),
        (PLAIN | {"es_99": times(0.8, VAR)}, {}, "es_99 .* below its var_99"),
        (PLAIN | {"b_var_99": times(1000, VAR)}, {}, "different units"),
        ({"date": DAYS, "pnl": PNL, "var_1": VAR, "var_5": VAR}, {"level": 99}, "name the same thing"),
        (PLAIN | {"VaR 99": VAR}, {}, "name the same thing"),
        (PLAIN | {"pnl": list(map(abs, PNL))}, {}, "same sign on every day"),
        (PLAIN | {"pnl": [x - sum(PNL) / 2 for x in accumulate(PNL)]}, {}, "running total"),
        (PLAIN | {"pnl": with_cell(PNL, 3, float("inf"))}, {}, "row 4: inf"),
        (PLAIN | {"date": with_cell(DAYS, 1, DAYS[0])}, {}, "row 1 and row 2 give different profit"),
        (PLAIN | {"date": [DAYS[0] + timedelta(7 * n) for n in range(120)]}, {}, "7 days apart"),
        (PLAIN | {"date": [day + timedelta(36500) for day in DAYS]}, {}, "still to come"),
        (PLAIN | {"days": [10] * 120}, {}, "horizon of '10'"),
        (PLAIN | {"target_date": DAYS}, {}, "not made before its day"),
        (PLAIN | {"date": BEFORE, "target_date": DAYS}, {"timing": "on"}, "--timing on cannot apply"),
        (PLAIN | {"model": with_cell(["a"] * 120, 2, float("nan"))}, {}, "row 3 names no model"),
        (PLAIN | {f"m{n}_var_99": VAR for n in range(20)}, {}, "more than 20 models"),
    ],
)
def test_what_cannot_be_right_is_refused(columns, options, message):
    with pytest.raises(InputError, match=message):
        checked(columns, **options)


def test_prefixes_suffixes_and_a_long_table_give_the_same_models():
    other, base = times(1.1, VAR), {"date": DAYS, "pnl": PNL}
    long = {"date": DAYS[::-1] * 2, "model": ["a"] * 120 + ["b"] * 120, "pnl": PNL[::-1] * 2}
    models = checked(base | {"a_var_99": VAR, "b_var_99": other}).models
    assert {name: list(each.numbers["var_99"]) for name, each in models.items()} == {"a": VAR, "b": other}
    assert checked(base | {"var_99_a": VAR, "var_99_b": other}).models == models
    assert checked(long | {"var_99": VAR[::-1] + other[::-1]}).models == models
    assert list(checked(base | {"a_var_99": VAR, "b_var_99": other}, model="B").models) == ["b", "a"]


def test_a_gap_in_another_measure_costs_the_main_var_no_day():
    outside = checked(PLAIN | {"var_95": with_cell(times(0.7, VAR), 5, None), "es_975": VAR})
    assert outside.models == checked(PLAIN).models
    assert [each.reason for each in outside.unused] == [
        "var_95 is missing on 1 day",
        "es_975 can be tested only beside the VaR of its own level",
    ]


def test_a_day_of_zeros_is_left_out_and_counted():
    outside = checked(PLAIN | {"pnl": with_cell(PNL, 5, 0), "var_99": with_cell(VAR, 5, 0)})
    assert (outside.idle_days, DAYS[5] in outside.pnl.dates, len(outside.models["supplied"].dates)) == (1, False, 119)


def read(path, **options):
    return read_forecasts(path, DataSettings(), BacktestOptions(**options))


def test_a_file_as_a_spreadsheet_saves_it(tmp_path):
    def german(value):
        return f"{value:,.2f} €".translate(str.maketrans(".,", ",."))

    rows = [f"{day:%d.%m.%Y};{german(pnl)};{german(var)}" for day, pnl, var in zip(DAYS, PNL, VAR, strict=True)]
    (path := tmp_path / "desk.csv").write_text("\r\n".join(["Desk 4", "", "Date;PnL;VaR_99", *rows[::-1]]), "cp1252")
    assert (read(path).pnl, read(path).models) == (checked(PLAIN).pnl, checked(PLAIN).models)
    assert read_pnl(path, DataSettings()) == checked(PLAIN).pnl


def test_a_per_cent_sign_in_the_cells_is_a_unit(tmp_path):
    pnl, var = ([f"{value / 1e5:.3f}%" for value in column] for column in (PNL, VAR))
    path = tmp_path / "desk.csv"
    assert read(write_columns(path, PLAIN | {"pnl": pnl, "var_99": var})).pnl.values[0] == float(pnl[0][:-1])
    with pytest.raises(InputError, match="percentages"):
        read_pnl(path, DataSettings())
    with pytest.raises(InputError, match="marked with different units"):
        read(write_columns(path, PLAIN | {"pnl": times(1e-5, PNL), "var_99": var}))
    with pytest.raises(InputError, match=r"mixes units.*line 5"):
        read(write_columns(path, PLAIN | {"pnl": with_cell(pnl, 3, "0.01"), "var_99": var}))
