"""Doubts about the prices, from the file and the settings to the stored edition."""

import json
from datetime import date
from pathlib import Path

import pytest

from riskbrief.analysis.context import Context
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Prices, Source
from riskbrief.analysis.settings import DoubtSettings, Settings
from riskbrief.report.config import read_config
from riskbrief.report.sources.demo import demo_closes
from riskbrief.report.sources.load import load
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.sources.series import Loaded, Series
from riskbrief.report.sources.window import inputs_at
from tests.support.commands import succeed
from tests.support.markets import invented_prices, shared, write_csv

PRICES = invented_prices(330)
DAY = PRICES.dates[320]


def scaled(factor, days=slice(320, None)):
    closes = list(PRICES.closes)
    closes[days] = [close * factor for close in closes[days]]
    return Prices(PRICES.dates, tuple(closes))


def cut(prices, **doubts):
    loaded = Loaded(data=DataSettings(prices="a.csv"), closes=Series(Source(kind="file", name="a.csv"), prices))
    return inputs_at(loaded, None, Settings(doubts=DoubtSettings(**doubts)))


@pytest.mark.parametrize("factor", [100, 0.01, 0.1, 10.9, 1000])
def test_a_jump_by_a_power_of_ten_is_refused_until_it_is_settled(factor):
    with pytest.raises(InputError, match=rf"power of ten on {DAY}.*leave_out = \[{DAY}\]"):
        cut(scaled(factor))
    assert cut(scaled(factor), real=(DAY,)).prices == scaled(factor)
    assert cut(scaled(factor), splits={DAY: 1 / factor}).prices.closes == pytest.approx(
        scaled(factor, slice(None)).closes
    )
    assert (
        cut(scaled(factor, slice(320, 321)), leave_out=(DAY,)).prices.closes
        == PRICES.closes[:320] + PRICES.closes[321:]
    )


def test_a_split_that_the_vendor_has_since_applied_is_not_applied_again(tmp_path, caplog):
    settings = Settings(doubts=DoubtSettings(splits={DAY: 1.5}, leave_out=(date(2001, 1, 1),)))
    loaded = load(DataSettings(prices=str(write_csv(tmp_path / "a.csv", PRICES))), None, None, None, settings)
    assert inputs_at(loaded, None, settings).prices == PRICES
    assert f"show no split of 1.5 on {DAY}" in caplog.text
    assert "has no close on 2001-01-01" in caplog.text


def test_a_settlement_closes_the_doubt_and_is_stored_and_named_in_the_diff(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(Path("a.csv"), scaled(2 / 3))

    def build():
        succeed("build", "--prices", "a.csv", "--series", "A", "--formats", "json", "--as-of", PRICES.dates[-1])
        return json.loads(Path("editions/A/latest/results.json").read_text())["chapters"], Path(
            "editions/A/latest"
        ).resolve()

    doubted, old = build()
    Path("riskbrief.toml").write_text(f"[doubts]\nsplits = {{ {DAY} = 1.5 }}\nreal = [2024-01-05]\n")
    settled, new = build()
    assert [each["data_checks"]["findings"]["doubt"] for each in (doubted, settled)] == ["open", "none"]
    without = doubted["data_checks"]["values"]["var_99_without_doubts"]
    assert settled["summary"]["values"]["var_99"] == pytest.approx(without, rel=1e-4)
    assert settled["data_checks"]["tables"]["corrections"]["columns"]["by_user"] == [True]
    diff = succeed("diff", old, new, "--formats", "json").stdout
    assert f"doubts.splits.{DAY}" in diff
    assert "2024-01-05" in diff


def test_settlements_stay_with_their_own_series(tmp_path):
    path, doubts = tmp_path / "a.toml", "[doubts]\nleave_out = [2024-01-05]\n"
    path.write_text(doubts + '[data]\nseries = "A"\n')
    assert read_config(path).series(series="A")[0].settings.doubts.leave_out == (date(2024, 1, 5),)
    assert read_config(path).series(series="B")[0].settings.doubts == DoubtSettings()
    path.write_text(doubts + '[[series]]\nid = "A"\n[[series]]\nid = "B"\n')
    with pytest.raises(InputError, match="is about one series"):
        read_config(path)
    path.write_text('[[series]]\nid = "A"\ndoubts.real = [2024-01-05]\n[[series]]\nid = "B"\n')
    assert [len(config.settings.doubts.real) for config in read_config(path).series()] == [1, 0]


@pytest.mark.parametrize(
    ("name", "column", "as_of", "doubt"),
    [
        ("exports/yfinance_3row_ftse.csv", None, date(1987, 10, 20), "open"),
        ("exports/yfinance_3row_ftse.csv", None, date(1987, 10, 30), "none"),
        ("fx/eurofxref-hist.csv", "CHF", date(2015, 1, 15), "open"),
        ("exports/stooq_en_dax.csv", None, date(2023, 9, 15), "none"),
        (None, None, date(2020, 3, 16), "none"),
    ],
)
def test_a_real_crash_is_never_held_back(name, column, as_of, doubt):
    data = DataSettings(prices=str(shared(name)), column=column) if name else DataSettings(demo=True)
    loaded = load(data, None, None, as_of) if name else Loaded(data=data, closes=demo_closes())
    inputs = inputs_at(loaded, as_of, Settings())
    assert (inputs.prices.dates[-1], Context(inputs).chapter("data_checks").findings["doubt"]) == (as_of, doubt)
