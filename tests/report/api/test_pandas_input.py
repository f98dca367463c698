"""pandas objects as people have them give the inputs of the clean one, or the command's message."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import riskbrief
from riskbrief.report.api import functions
from tests.support.books import factor_closes
from tests.support.commands import invoke
from tests.support.markets import weekdays

PRICES = pd.DataFrame(factor_closes(3, 330), pd.DatetimeIndex(weekdays(330)))
HOLDINGS = pd.DataFrame({"instrument": ["S0", "S2"], "quantity": [100, -2.125]})


@pytest.fixture
def read(monkeypatch):
    """`analyse` as far as its checked inputs."""
    monkeypatch.setattr(functions, "_computed", lambda request, _: request.inputs)
    return riskbrief.analyse


def bars(closes):
    return pd.DataFrame({"Close": closes, "High": closes * 1.1, "Low": closes * 0.9, "Open": closes, "Volume": 1000})


def as_yfinance(frames):
    return (
        pd.concat(frames, axis="columns", sort=True, names=["Ticker", "Price"])
        .swaplevel(axis="columns")
        .sort_index(axis=1)
    )


SERIES = {
    "new york": lambda s: s.tz_localize("America/New_York"),
    "tokyo": lambda s: s.tz_localize("Asia/Tokyo"),
    "at the bell": lambda s: s.set_axis(s.index + pd.Timedelta(hours=16)),
    "iso text": lambda s: s.set_axis(s.index.strftime("%Y-%m-%d")),
    "european text": lambda s: s.set_axis(s.index.strftime("%d.%m.%Y")),
    "whole numbers": lambda s: s.set_axis(s.index.strftime("%Y%m%d").astype(int)),
    "dates": lambda s: s.set_axis(s.index.date),
    "periods": lambda s: s.to_period("D"),
    "newest first": lambda s: s.iloc[::-1],
    "shuffled": lambda s: s.sample(frac=1, random_state=1),
    "repeated rows": lambda s: pd.concat([s, s.tail(3)]),
    "nan at weekends": lambda s: s.asfreq("D"),
    "nullable": lambda s: s.astype("Float64").asfreq("D"),
    "single precision": lambda s: s.astype("float32"),
    "decimals": lambda s: s.map(lambda close: Decimal(str(close))),
    "text": lambda s: s.map("{:,}".format),
    "no name": lambda s: s.rename(None),
    "a tuple for a name": lambda s: s.rename(("Close", "LOW")),
    "dates in a column": lambda s: s.rename_axis("Date").reset_index().iloc[::-1],
    "bars": bars,
    "adjusted": lambda s: bars(s * 2).assign(**{"Adj Close": s}),
    "yfinance": lambda s: as_yfinance({"LOW": bars(s)}),
    "a column of yfinance": lambda s: as_yfinance({"^GSPC": bars(s)})["Close"],
    "a column of yfinance for the ticker LOW": lambda s: as_yfinance({"LOW": bars(s)})[[("Close", "LOW")]],
}


@pytest.mark.parametrize("form", SERIES)
def test_a_series_in_any_form_gives_the_same_closes(read, closes, form):
    prices = read(SERIES[form](closes)).prices
    assert prices.dates == tuple(closes.index.date)
    assert prices.closes == tuple(closes)


def test_opens_highs_and_lows_reach_the_forecast(read, closes):
    ranges = read(bars(closes)).ranges
    assert (set(ranges.opens), set(ranges.highs), set(ranges.lows)) == ({1}, {1.1}, {0.9})
    assert read(as_yfinance({"LOW": bars(closes)})).ranges == ranges
    assert read(closes).ranges is None


def test_every_digit_arrives_and_the_object_is_left_as_it_was(read, closes):
    fine = (closes / 7e7).iloc[::-1]
    before = fine.copy()
    assert read(fine).prices.closes == tuple(closes / 7e7)
    pd.testing.assert_series_equal(fine, before)


def test_the_name_comes_from_the_object(read, closes, tmp_path):
    closes.to_csv(tmp_path / "dax.csv")
    given = [closes, closes.rename("Close"), as_yfinance({"^GSPC": bars(closes)}), tmp_path / "dax.csv"]
    assert [read(each).series for each in given] == ["TEST", "prices", "^GSPC", "dax"]
    assert read(closes, series="MINE").series == "MINE"


def test_options_and_settings_take_pandas_values(read, closes):
    day = closes.index[100]
    settings = {"report": {"position": np.float64(1e6)}, "doubts": {"leave_out": [day]}}
    inputs = read(closes, start=closes.index[10], as_of=closes.index.to_numpy()[-5], settings=settings)
    assert inputs.prices.dates == tuple(closes.index[10:-4].drop(day).date)
    assert inputs.settings.report.position == 1e6


def test_a_settings_file_counts_only_if_it_is_named(read, closes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "riskbrief.toml").write_text("[report]\nposition = 5")
    assert read(closes).settings.report.position is None
    assert read(closes, settings="riskbrief.toml").settings.report.position == 5


def with_value(closes, row, value):
    changed = closes.copy()
    changed.iloc[row] = value
    return changed


FAULTS = {
    "has two closes": lambda s: pd.concat([s, s.tail(1) + 1]),
    "line 52, column 'TEST': 'inf' is not a number": lambda s: with_value(s, 50, np.inf),
    "a price of zero or less": lambda s: with_value(s, 50, 0),
    "looks like returns": lambda s: s.pct_change(),
    "not daily data": lambda s: s.resample("W-FRI").last(),
    "--max-gap-days": lambda s: with_value(s, slice(50, 80), np.nan),
    "--timezone": lambda s: s.tz_localize("Asia/Tokyo").tz_convert("UTC"),
    "choose with --column": lambda s: pd.DataFrame({"A": s, "B": s * 2}),
    "closes": lambda s: s.tail(20),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_raises_the_message_of_the_command(closes, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    faulty = FAULTS[cause](closes)
    with pytest.raises(riskbrief.InputError, match=cause) as raised:
        riskbrief.analyse(faulty)
    faulty.to_csv("prices", index_label="date")
    command = invoke("build", "--prices", "prices", "--series", "TEST", "--formats", "json")
    assert command.exit_code == 2
    assert command.stderr.endswith(f"error: {raised.value}\n")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: riskbrief.analyse(s.to_numpy()), "prices must be a pandas Series, a DataFrame or a path"),
        (lambda s: riskbrief.analyse(None), "not NoneType"),
        (lambda s: riskbrief.analyse(PRICES, holdings={"S0": 1}), "holdings must be"),
        (lambda s: riskbrief.analyse(s.iloc[:0]), "^prices: it is empty"),
        (lambda s: riskbrief.analyse(s.reset_index(drop=True)), "^prices: no column of dates"),
        (lambda s: riskbrief.analyse(s.set_axis([pd.NaT, *s.index[1:]])), "line 2 has values, but no label"),
        (lambda s: riskbrief.analyse(s.rename("DGS10")), "yield"),
        (lambda s: riskbrief.analyse(s, as_of="1/2/2024"), "as_of: 1/2/2024 is not a date"),
        (lambda s: riskbrief.analyse(s, position=5), "did you mean report.position"),
        (lambda s: riskbrief.analyse(s, implied_vol=s * 0 + 0.2), "^implied_vol .* annual percentage points"),
        (lambda s: riskbrief.analyse(as_yfinance({"A": bars(s), "B": bars(s)})), "'Close A', 'Close B'"),
    ],
)
def test_other_wrong_arguments_are_named(closes, call, message):
    with pytest.raises(riskbrief.InputError, match=message):
        call(closes)


BOOKS = {
    "yfinance": (as_yfinance({name: bars(PRICES[name]) for name in PRICES}), HOLDINGS),
    "yfinance by ticker": (
        pd.concat({name: bars(PRICES[name]) for name in PRICES}, axis="columns", sort=True),
        HOLDINGS,
    ),
    "stacked": (PRICES.stack(), HOLDINGS),
    "ticker before date": (PRICES.unstack(), HOLDINGS),
    "long": (PRICES.rename_axis("Date").reset_index().melt("Date", var_name="Ticker", value_name="Close"), HOLDINGS),
    "zoned, nullable": (PRICES.tz_localize("Europe/Zurich").convert_dtypes().iloc[::-1], HOLDINGS.convert_dtypes()),
    "instruments as the index": (PRICES, HOLDINGS.set_index("instrument")),
    "a series of quantities": (PRICES, pd.Series({"S0": 100, "S2": -2.125}, name="quantity")),
    "other labels in the index": (PRICES, HOLDINGS.set_axis(["S1", "b"])),
}


@pytest.mark.parametrize("form", BOOKS)
def test_a_book_in_any_form_is_the_same_book(read, form):
    prices, holdings = BOOKS[form]
    book = read(prices, holdings=holdings).book
    assert book == read(PRICES, holdings=HOLDINGS).book
    assert [(each.instrument, each.quantity) for each in book.today.positions] == [("S0", 100), ("S2", -2.125)]
    assert book.dates[-1] == datetime.date(2024, 6, 28)


def test_amounts_without_a_name_are_not_guessed_at():
    with pytest.raises(riskbrief.InputError, match="quantity, value or weight"):
        riskbrief.analyse(PRICES, holdings=pd.Series({"S0": 0.6, "S1": 0.4}))
