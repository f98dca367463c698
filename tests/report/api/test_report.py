"""A report from Python against the command's edition."""

import datetime
import io
import json
import pickle
import shutil
from pathlib import Path

import matplotlib as mpl
import pandas as pd
import pytest

import riskbrief
from tests.support.books import factor_closes
from tests.support.commands import files_of, succeed
from tests.support.documents import skip_quarto
from tests.support.markets import invented_market, weekdays
from tests.support.outside import vendor_columns, write_columns

STORED = Path(__file__).parents[1] / "editions"


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(**frames):
    """Save each under its argument's name, and return the command's options for them."""
    for name, frame in frames.items():
        frame.to_csv(name, index_label="date", index=name != "holdings")
    return [word for name in frames for word in ("--" + name.replace("_", "-"), f"./{name}")]


def test_a_series_has_the_results_of_the_command_and_writes_nothing(closes):
    frames = {"prices": closes, "implied_vol": pd.Series(invented_market(330)[1].closes, closes.index, name="VIX")}
    report = riskbrief.analyse(**frames, as_of="2024-06-26", settings={"report": {"position": 1e6}})
    assert not list(Path().iterdir())
    Path("riskbrief.toml").write_text("[report]\nposition = 1e6")
    succeed("build", *saved(**frames), "--series", "TEST", "--as-of", "2024-06-26", "--formats", "json")
    assert report.write("mine.json").read_bytes() == Path("editions/TEST/latest/results.json").read_bytes()
    assert (report.date, report.target_date) == (datetime.date(2024, 6, 26), datetime.date(2024, 6, 27))
    assert report.headline["var_99"] == report.values["summary.var_99"] > 0
    in_json = json.loads(Path("mine.json").read_text())["chapters"]["horizons"]["tables"]["horizons"]
    assert in_json["csv_only"]
    assert in_json["columns"]["var_99"] == []
    assert (
        report.table("horizons").query("days == 1 and model == 'headline'")["var_99"].iloc[-1]
        == report.headline["var_99"]
    )
    assert riskbrief.load("editions/TEST").table("horizons").equals(report.table("horizons"))
    for path in Path("editions/TEST/latest/tables").iterdir():
        table = report.table(path.stem)
        stored = pd.read_csv(path, parse_dates=list(table.select_dtypes("datetime")))
        assert list(table) == list(stored)
        for column in table.select_dtypes(["number", "datetime"]).dropna(axis="columns", how="all"):
            pd.testing.assert_series_equal(table[column], stored[column].astype(table[column].dtype))


def test_a_book_has_the_results_of_the_command_and_leaves_no_prices_in_the_cache(monkeypatch):
    monkeypatch.setenv("RISKBRIEF_CACHE", "cache")
    prices = pd.DataFrame(factor_closes(3, 330), pd.DatetimeIndex(weekdays(330)))
    holdings = pd.DataFrame({"instrument": ["S0", "S1"], "value": [2e6, -1e6], "currency": ["USD", "CHF"]})
    frames = {"prices": prices[["S0", "S1"]], "holdings": holdings, "fx": prices["S2"].rename("USDCHF") / 100}
    report = riskbrief.analyse(**frames, currency="CHF", series="FUND")
    assert not list(Path("cache").glob("book-*"))
    succeed("build", *saved(**frames), "--currency", "CHF", "--series", "FUND", "--formats", "json")
    assert list(Path("cache").glob("book-*"))
    assert report.write("mine.json").read_bytes() == Path("editions/FUND/latest/results.json").read_bytes()
    assert report.table("positions")["component_var_99"].sum() == pytest.approx(report.headline["var_99"])
    assert "CHF" in report._repr_html_()


def test_a_backtest_has_the_results_of_the_command():
    columns = vendor_columns(early=True)
    report = riskbrief.backtest(pd.DataFrame(columns).set_index("date").iloc[::-1], timing="on")
    succeed("backtest", write_columns(Path("forecasts"), columns), "--timing", "on", "--formats", "json")
    assert report.write("mine.json").read_bytes() == Path("editions/forecasts/latest/results.json").read_bytes()
    assert report.headline == riskbrief.load("editions/forecasts").headline
    assert report.headline["recent_exceptions"] == report.table("exceptions")["counted"].sum()
    assert report.figure(report.figure_names[0]).axes
    assert "VaR validation" in report._repr_html_()
    for options, message in [({"timing": "late"}, "takes for or on"), ({"timming": "on"}, "did you mean timing")]:
        with pytest.raises(riskbrief.InputError, match=message):
            riskbrief.backtest(pd.DataFrame(columns), **options)
    with pytest.raises(riskbrief.InputError, match=r"^forecasts: it has no column named pnl"):
        riskbrief.backtest(pd.DataFrame(columns).drop(columns="pnl"))


def test_a_table_has_real_dates_and_numbers_and_says_why_it_has_gaps(report):
    forecasts = report.table("forecasts")
    assert forecasts["date"].max() == pd.Timestamp(report.date)
    assert forecasts["target_date"].max() == pd.Timestamp(report.target_date)
    assert forecasts["realized"].dtype == float
    assert "not closed" in forecasts.attrs["undefined"]["realized"]
    assert all(len(report.table(name).columns) for name in report.table_names)
    with pytest.raises(riskbrief.InputError, match="did you mean forecasts"):
        report.table("forecast")


def test_a_figure_keeps_its_look_under_other_settings(report, caplog):
    def pixels():
        content = io.BytesIO()
        report.figure("recent-days").savefig(content, format="rgba", dpi=60)
        return content.getvalue()

    usual = pixels()
    with mpl.rc_context({"font.size": 20, "font.family": "serif", "lines.linewidth": 5, "xtick.color": "red"}):
        assert pixels() == usual
    assert report.figure("recent-days")._repr_png_().startswith(b"\x89PNG")
    assert "findfont" not in caplog.text
    with pytest.raises(riskbrief.InputError, match="did you mean recent-days"):
        report.figure("recent-day")


def test_a_notebook_shows_page_one_with_names_as_text(closes):
    report = riskbrief.analyse(closes, series="<script>x</script>")
    page = report._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "<style" not in page
    assert 'src="data:image/png' in page
    assert repr(report).partition("VaR 99% ")[2].partition(",")[0] in page


def test_a_report_can_be_pickled(report):
    assert pickle.loads(pickle.dumps(report)).table("headline").equals(report.table("headline"))


def test_write_goes_by_the_suffix(report, monkeypatch):
    documents = skip_quarto(monkeypatch, charts=False)
    assert report.write("a.PDF").read_bytes() == b"report of 2024-06-28"
    report.write("b.pdf", brief=True)
    assert len(documents[-1].markdown) < len(documents[0].markdown) / 3
    for path, brief, message in [
        ("a.doc", False, ".pdf or .html"),
        ("a.html", True, ".pdf$"),
        ("no/a.pdf", False, "no"),
    ]:
        with pytest.raises(riskbrief.InputError, match=message):
            report.write(path, brief=brief)


def test_load_finds_an_edition_and_checks_it(closes, report, monkeypatch):
    skip_quarto(monkeypatch, charts=False)
    options = [*saved(prices=closes), "--series", "TEST"]
    succeed("build", *options, "--as-of", "2024-06-27", "--formats", "json")
    first = riskbrief.load("editions/TEST/latest")
    succeed("build", *options)
    assert first.write("first.html").read_bytes() == b"report of 2024-06-27"
    assert riskbrief.load("editions/TEST", pd.Timestamp("2024-06-27")).headline == first.headline
    latest = riskbrief.load("editions/TEST")
    assert latest.headline == report.headline
    assert "Why risk moved" in latest._repr_html_()
    with pytest.raises(riskbrief.InputError, match="no edition 2024-06-20"):
        riskbrief.load("editions/TEST", "2024-06-20")
    with pytest.raises(riskbrief.InputError, match="there is no edition in"):
        riskbrief.load("editions/OTHER")
    Path("editions/TEST/latest/results.json").write_text("{}")
    with pytest.raises(riskbrief.RunError, match="altered"):
        riskbrief.load("editions/TEST")


def test_write_never_changes_an_edition():
    shutil.copytree(STORED / "release-0.1", "editions", symlinks=True)
    before = files_of(Path("editions"))
    with pytest.raises(riskbrief.InputError, match="never changed"):
        riskbrief.load("editions/INVENTED").write("editions/INVENTED/latest/tables/more.json")
    assert files_of(Path("editions")) == before


def test_an_edition_of_release_0_1_opens_whole():
    folder = STORED / "release-0.1/INVENTED/2024-06-27"
    old = riskbrief.load(folder)
    for path in (folder / "tables").iterdir():
        assert old.table(path.stem).shape == pd.read_csv(path).shape
    assert old.table("01_prices")["date"].iloc[-1] == pd.Timestamp(old.date)
    assert repr(old).startswith("<Report INVENTED, close of 2024-06-27")
    assert old.figure("recent-days").axes
    assert old._repr_html_() is None
    assert old.write("old.pdf").read_bytes() == (folder / "report.pdf").read_bytes()
    with pytest.raises(riskbrief.InputError, match=r"only its own files can be written: report.pdf, results.json"):
        old.write("old.html")
