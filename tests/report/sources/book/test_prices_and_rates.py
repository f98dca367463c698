from datetime import date, timedelta

import numpy as np
import pytest

from riskbrief.analysis.book.packing import unpack
from riskbrief.analysis.book.valuation import revalue
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Prices, Source
from riskbrief.report.sources.book import limits
from riskbrief.report.sources.series import Series
from tests.support.books import factor_closes, opened, write_wide
from tests.support.markets import shared, weekdays

TWO = "instrument,quantity\nS0,10\nS1,20\n"
DATES = weekdays(320)
CLOSES = {name: each for name, each in factor_closes(5, 320).items() if name < "S2"}


def from_fred(**series):
    return lambda name: Series(Source(kind="fred", name=name), Prices(DATES, tuple(series[name])))


@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize("layout", ["wide", "long", "folder"])
def test_every_layout_gives_the_same_book_by_the_quick_reader_and_the_general_one(load, tmp_path, layout, plain):
    rows = [(day, name, each[row]) for name, each in CLOSES.items() for row, day in enumerate(DATES)]
    files = {
        "wide": {"p.csv": write_wide(tmp_path / "w.csv", CLOSES, DATES).read_text()},
        "long": {"p.csv": "date,ticker,close\n" + "".join(f"{day},{name},{close}\n" for day, name, close in rows)},
        "folder": {
            f"{name}.csv": "Date,Close,Adj Close\n"
            + "".join(f"{d},1.5,{x}\n" for d, own, x in rows[::-1] if own == name)
            for name in CLOSES
        },
    }[layout]
    (folder := tmp_path / "prices").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text if plain else text.replace(",", ";").replace(".", ","))
    assert load(TWO, prices=folder if layout == "folder" else folder / "p.csv") == load(TWO)


def test_files_and_fred_can_be_mixed_but_not_for_one_instrument(load):
    fetch = from_fred(DGS10=np.linspace(-0.5, 4, 320).tolist(), S0=CLOSES["S0"].tolist())
    holdings = "instrument,value,kind,duration\nS0,10,,\nDGS10,20,yield,8\n"
    assert set(load(holdings, book={"fred": ["DGS10"]}, fetch=fetch).closes) == {"S0", "DGS10"}
    with pytest.raises(InputError, match="one source"):
        load(holdings, book={"fred": ["DGS10", "S0"]}, fetch=fetch)
    with pytest.raises(InputError, match="DGS10"):
        load("instrument,value\nDGS10,20\n", book={"fred": ["DGS10"]}, fetch=fetch)


def test_a_wide_file_with_nothing_that_is_wanted_is_not_held_to_the_general_readers_limits(load, tmp_path, monkeypatch):
    monkeypatch.setattr("riskbrief.report.sources.files.limits.MAX_COLUMNS", 100)
    other = write_wide(tmp_path / "other.csv", {f"X{index}": CLOSES["S0"] for index in range(120)})
    assert load(TWO, book={"prices": [str(other)]}) == load(TWO)


def test_a_changed_file_is_not_served_from_the_cache(load, tmp_path):
    before = load(TWO)
    assert load(TWO) == before
    write_wide(tmp_path / "wide.csv", CLOSES | {"S0": CLOSES["S0"] + 1})
    assert load(TWO).closes["S0"] != before.closes["S0"]


@pytest.mark.parametrize(
    ("header", "row", "book"),
    [
        ("Date,USD,GBP,", "1.25,0.8,", {}),
        ("Date,EUR,GBP", "0.8,0.64", {"fx_base": "USD"}),
        ("Date,EURUSD,USD per GBP", "1.25,1.5625", {}),
        ("Date,DEXUSEU,USD/GBP", "1.25,0.64", {}),
    ],
)
def test_rates_are_read_the_right_way_round_and_pence_are_a_hundredth(load, tmp_path, header, row, book):
    (fx := tmp_path / "fx.csv").write_text(f"{header}\n" + "".join(f"{day},{row}\n" for day in DATES[::-1]))
    holdings = "instrument,quantity,currency,kind\nEUR,8,,cash\nS0,100,GBp,\n"
    positions = opened(load(holdings, fx=str(fx), currency="USD", book=book))[1]
    assert positions.values == pytest.approx([10, CLOSES["S0"][-1] * 1.5625])


def test_freds_rates_are_crossed_through_the_dollar(load):
    fetch = from_fred(DEXUSEU=[1.25] * 320, DEXJPUS=[100.0] * 320)
    book = load("instrument,quantity,currency\nS0,1,EUR\n", fx="fred", currency="JPY", fetch=fetch)
    assert unpack(book.rates["EUR"]).values[-1] == 125


@pytest.mark.parametrize(
    ("header", "days", "message"),
    [
        ("Date,EUR", DATES, "which way round"),
        ("Date,EURUSD", DATES[:-15], "EUR has none from 2024-06-10 to 2024-06-28"),
    ],
)
def test_rates_are_never_guessed(load, tmp_path, header, days, message):
    (fx := tmp_path / "fx.csv").write_text(f"{header}\n" + "".join(f"{day},1.25\n" for day in days))
    with pytest.raises(InputError, match=message):
        load("instrument,quantity,currency\nS0,1,EUR\n", fx=str(fx), currency="USD")


@pytest.mark.parametrize(
    ("days", "close", "message"),
    [
        (slice(-15, None), np.nan, r"closes ended.*S1 \(on 2024-06-07\)"),
        (slice(None, -10), np.nan, "too few.*S1"),
        (slice(-3, -2), 0, "S1 is 0 on 2024-06-26"),
    ],
)
def test_each_instruments_closes_are_checked(load, tmp_path, days, close, message):
    closes = CLOSES["S1"].copy()
    closes[days] = close
    with pytest.raises(InputError, match=message):
        load(TWO, prices=write_wide(tmp_path / "p.csv", CLOSES | {"S1": closes}))


def test_a_market_that_never_shuts_adds_no_weekends_to_the_others(load, tmp_path):
    days = [DATES[-1] - timedelta(back) for back in range(440)][::-1]
    coin = write_wide(tmp_path / "coin.csv", {"COIN": factor_closes(1, 440)["S0"]}, days)
    assert load("instrument,value\nS0,1\nCOIN,1\n", book={"prices": [str(coin)]}).dates == DATES
    assert load("instrument,value\nCOIN,1\n", prices=coin).dates == tuple(days)


def test_a_book_past_the_limit_is_refused(load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CLOSES", 500)
    with pytest.raises(InputError, match="more than 500 closes"):
        load(TWO)


@pytest.mark.parametrize(
    ("first", "last", "pnl"),
    [("2008-09-12", "2009-03-09", -2_411_655), ("2020-02-19", "2020-03-23", -1_768_000)],
)
def test_all_the_history_is_kept_and_revalues_to_the_reference_losses(load, first, last, pnl):
    book = load("instrument,value\nSPY,6000000\nIEF,4000000\n", prices=shared("panels/etf13_multiasset.csv"))
    history, positions, _ = opened(book)
    moves = history.moves(*(history.observed.day_of(date.fromisoformat(day)) for day in (first, last)))
    assert revalue(positions, moves).sum() == pytest.approx(pnl, abs=0.5)


def test_us_and_swiss_holidays_cost_nobody_a_day(load):
    holdings = "instrument,quantity,currency\nAAPL,100,USD\nNESN.SW,100,CHF\n"
    book = load(
        holdings, prices=shared("panels/us_swiss_mixed.csv"), fx=str(shared("fx/eurofxref-hist.csv")), currency="CHF"
    )
    assert {date(2024, 7, 4), date(2024, 8, 1)} <= set(book.dates)
    assert opened(book)[1].values == pytest.approx([22291 * 0.9427 / 1.0885, 8272], rel=1e-3)
