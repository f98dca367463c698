"""`riskbrief backtest`, and how the other commands treat its editions."""

from pathlib import Path

import pytest

from tests.support.books import factor_closes, write_wide
from tests.support.commands import invoke, succeed
from tests.support.markets import invented_prices, write_csv
from tests.support.outside import times, vendor_columns, write_columns

JSON = ("--formats", "json")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_columns(Path("vendor.csv"), vendor_columns())


def table(series, name):
    return Path(f"editions/{series}/latest/tables/{name}.csv").read_text()


def refused(*arguments):
    result = invoke(*arguments)
    assert result.exit_code == 2, result.output
    return result.output


def test_our_own_forecasts_repeat_the_reports_statistics_to_the_last_digit():
    write_csv(Path("closes.csv"), invented_prices(1300))
    succeed("build", "--prices", "closes.csv", "--series", "A", *JSON)
    succeed("backtest", "editions/A/latest/tables/forecasts.csv", "--series", "B", *JSON)
    succeed("backtest", "editions/A/latest/tables/record.csv", "--series", "C", *JSON)
    for name in ("standings", "level_scores"):
        assert table("B", name) == table("A", name)
    # The headline's record starts before the days that the models share, so its rows come from the second table.
    header, *others = (line for line in table("B", "backtests").splitlines() if not line.startswith("headline,"))
    headline = table("C", "backtests").replace("supplied,", "headline,").splitlines()[1:]
    assert [header, *headline, *others] == table("A", "backtests").splitlines()
    ours, theirs = ([line.split(",")[:3] for line in table(each, "exceptions").splitlines()[1:]] for each in "AC")
    assert ours == theirs != []


def test_a_books_forecasts_repeat_its_backtests_to_the_last_digit():
    write_wide(Path("prices.csv"), factor_closes(2, 1100))
    Path("holdings.csv").write_text("instrument,value\nS0,3000000\nS1,-1000000\n")
    succeed("build", "--holdings", "holdings.csv", "--prices", "prices.csv", "--series", "A", *JSON)
    succeed("backtest", "editions/A/latest/tables/book_forecasts.csv", "--series", "B", *JSON)
    assert table("B", "backtests") == table("A", "backtests")


def test_an_edition_is_rendered_once_verified_listed_and_revised():
    columns = vendor_columns()
    write_columns(Path("vendor.csv"), columns | {"=a<b>#{{x}}_var_99": times(1.2, columns["var_99"])})
    assert "of the 99% VaR in the last 250 days" in succeed("backtest", "vendor.csv").stdout
    edition = Path("editions/vendor/2024-06-28")
    assert (edition / "report.pdf").read_bytes().startswith(b"%PDF")
    assert "=a&lt;b&gt;#{{x}}" in (edition / "report.html").read_text()
    assert "\n'=a<b>" in table("vendor", "backtests")
    assert "nothing has changed" in succeed("backtest", "vendor.csv").stderr
    assert "verified" in succeed("verify").stdout
    assert "backtest of outside forecasts up to 2024-06-28" in succeed("status").stdout
    assert "vendor/2024-06-28/report.pdf" in Path("editions/index.html").read_text()
    assert "2024-06-28.r2" in succeed("backtest", "vendor.csv", "--timing", "on", *JSON).stdout
    assert "diff compares daily reports" in refused("diff")


def test_a_backtest_stays_out_of_the_daily_job():
    write_csv(Path("closes.csv"), invented_prices(320))
    Path("riskbrief.toml").write_text('[report]\nchapters = ["returns"]\n[mail]\ndrop = "outbox"\n')
    succeed("backtest", "vendor.csv", *JSON)
    assert invoke("status", "--check").exit_code == 1  # there is still no daily report
    for arguments in ([], ["--series", "vendor"], ["editions/vendor/latest"]):
        assert "never sent" in refused("send", *arguments)
    assert not Path("outbox").exists()

    assert "holds backtests" in refused("build", "--prices", "closes.csv", "--series", "vendor", *JSON)
    succeed("build", "--prices", "closes.csv", "--series", "A", *JSON)
    assert "holds daily reports" in refused("backtest", "vendor.csv", "--series", "A", *JSON)
    assert "editions/A/" in succeed("verify").stdout  # the only daily series is still found without --series
    assert "diff compares daily reports" in refused("diff", "editions/A/latest", "editions/vendor/latest")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--timing", "before"], "--timing takes for or on"),
        (["--level", "0.99"], "such as 99"),
        (["--var-scale", "nan"], "a positive number"),
        (["--encoding", "none"], "is unknown"),
        (["--formats", "brief"], "not as brief"),
    ],
)
def test_a_wrong_option_is_named(arguments, message):
    assert message in refused("backtest", "vendor.csv", *arguments)
    assert not Path("editions").exists()
