"""The FRED client against a loopback server, over real sockets."""

import logging
import traceback
from datetime import UTC, date, datetime
from itertools import pairwise

import pytest

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.settings import Settings
from riskbrief.report.errors import RunError
from riskbrief.report.sources import fred_replies
from riskbrief.report.sources.fred import Fred
from riskbrief.report.sources.load import load
from riskbrief.report.sources.request import DataSettings, FredSettings
from riskbrief.report.sources.window import inputs_at
from tests.support.fred_server import KEY, FredServer
from tests.support.markets import invented_market, invented_prices

PRICES, IMPLIED = invented_market(300)
THREE_DAYS = {date(2026, 12, 29): 6790.25, date(2026, 12, 30): 6801.75, date(2026, 12, 31): 6812.34}


@pytest.fixture(params=[False, True], ids=["keyless", "keyed"])
def server(request):
    with FredServer(keyed=request.param) as server:
        server.serve("SP500", PRICES)
        server.serve("VIXCLS", IMPLIED)
        yield server


@pytest.fixture
def keyless():
    with FredServer() as server:
        server.serve("SP500", PRICES)
        yield server


@pytest.fixture
def keyed():
    with FredServer(keyed=True) as server:
        server.serve("SP500", PRICES)
        yield server


def fetched(folder, settings=None, **data):
    return inputs_at(load(DataSettings(**data), Fred(settings or FredSettings()), folder, None), None, Settings())


def closes(series="SP500", **settings):
    reply = Fred(FredSettings(**settings)).fetch(series)
    return {day: value for day, value in reply.observations.items() if value is not None}


def test_the_default_is_the_sp500_with_the_vix_and_a_citation(server, tmp_path):
    server.now = datetime(2024, 6, 29, 11, tzinfo=UTC)
    inputs = fetched(tmp_path)
    assert (inputs.prices, inputs.implied.closes) == (PRICES, IMPLIED.closes[:-1])
    assert (inputs.source.title, inputs.source.retrieved) == ("S&P 500", date(2024, 6, 29))
    assert inputs.source.owner == "S&P Dow Jones Indices LLC"
    assert all(request.agent.startswith("python-requests") for request in server.requests)


def test_a_renamed_date_column_gives_the_same_inputs(keyless, tmp_path):
    new = fetched(tmp_path / "new", implied_vol="none")
    keyless.date_header, keyless.prefix, keyless.line_end = "DATE", "\ufeff", "\r\n"
    assert fetched(tmp_path / "old", implied_vol="none") == new


@pytest.mark.parametrize("mark", [".", ""])
def test_a_holiday_mark_is_neither_text_nor_a_flat_day(server, tmp_path, mark):
    server.missing = mark
    server.serve(
        "SP500", {date(2024, 7, 3): 100, date(2024, 7, 4): None, date(2024, 7, 5): 102, date(2024, 7, 8): None}
    )
    prices = fetched(tmp_path, implied_vol="none").prices
    assert [later / earlier - 1 for earlier, later in pairwise(prices.closes)] == [pytest.approx(0.02)]


def test_a_403_is_named_with_what_to_do_and_not_retried(keyless, tmp_path):
    keyless.fail(403)
    with pytest.raises(RunError, match=r"HTTP 403.*FRED_API_KEY.*--prices.*make demo"):
        fetched(tmp_path)
    assert len(keyless.requests) == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("fault", ["hang", "drip", "drip_headers", "slow_504"])
def test_a_silent_or_dripping_server_is_left_at_the_deadline(keyless, fault):
    keyless.fail(fault)
    with pytest.raises(RunError, match=r"in time, and the deadline is 0\.3 s"):
        closes(deadline=0.3)


def test_a_drip_that_never_trips_the_socket_timeout_is_left_at_the_deadline(keyless):
    keyless.fail("drip_headers")
    with pytest.raises(RunError, match=r"deadline is 1\.3 s"):
        closes(deadline=1.3)


@pytest.mark.parametrize("fault", ["cut", "cut_without_length", "reset", "html", 500, 503, 423, 429])
def test_a_cut_or_failed_reply_is_retried_and_68_never_becomes_a_close(server, fault):
    server.serve("SP500", THREE_DAYS)
    server.fail(fault, times=2)
    assert closes() == THREE_DAYS
    server.fail(fault)
    server.requests.clear()
    with pytest.raises(RunError, match="did not deliver SP500"):
        closes(retries=2)
    assert len(server.requests) == 3


def test_a_cut_copy_is_caught_even_when_its_length_is_declared():
    whole = b"DATE,X\n2026-12-30,6801.75\n2026-12-31,6812.34"
    assert fred_replies.csv_observations(whole, "X", length_known=True)[date(2026, 12, 31)] == 6812.34
    for end in range(1, 8):
        with pytest.raises(ValueError, match="cut short"):
            fred_replies.csv_observations(whole[:-end], "X", length_known=True)


@pytest.mark.parametrize("value", ["nan", "inf", "1e5", "12,5", "n/a"])
def test_a_value_that_fred_would_not_send_is_refused(server, value):
    server.revise("SP500", PRICES.dates[5], value)
    with pytest.raises(RunError, match="not a date and a number"):
        closes(retries=0)


@pytest.mark.parametrize("fault", [403, 500, 304, "hang", "reset", "cut", "echo_key", "redirect", "closed"])
def test_the_key_is_in_no_message_log_or_traceback(keyed, tmp_path, caplog, capfd, fault):
    caplog.set_level(logging.DEBUG)
    keyed.close_port() if fault == "closed" else keyed.fail(fault)
    with pytest.raises(RunError) as caught:
        fetched(tmp_path, FredSettings(deadline=0.3 if fault == "hang" else 30, retries=1))
    error, chain = caught.value, []
    while error is not None:
        chain.append(repr(error))
        error = error.__cause__ or error.__context__
    assert KEY not in "".join([*chain, *traceback.format_exception(caught.value), caplog.text, *capfd.readouterr()])
    assert all(request.query["api_key"] == KEY and request.path != "/elsewhere" for request in keyed.requests)


def test_the_key_is_in_no_file(keyed, tmp_path):
    keyed.serve("OTHER", PRICES, title=f"Made for {KEY}")
    assert fetched(tmp_path, series="other").source.title == "Made for [FRED_API_KEY]"
    assert KEY not in (tmp_path / "OTHER.json").read_text()


def test_a_limit_per_second_is_kept_across_series():
    with FredServer(keyed=True, quick=False) as server:
        server.calls_per_second = 2
        server.serve("SP500", PRICES)
        server.serve("OTHER", PRICES)
        fred = Fred(FredSettings(retries=0))
        assert fred.fetch("SP500").observations == fred.fetch("OTHER").observations
        assert len(server.requests) == 3


def test_a_429_without_retry_after_gives_full_data_or_a_clear_failure(keyed):
    keyed.page_size = 100
    assert tuple(closes().values()) == PRICES.closes
    keyed.requests.clear()
    keyed.fail(429)
    with pytest.raises(RunError, match=r"HTTP 429.*Exceeded Rate Limit"):
        closes()


def test_a_retry_after_beyond_the_deadline_is_not_waited_for(keyed):
    keyed.retry_after = 3600
    keyed.fail(429, times=1)
    with pytest.raises(RunError, match=r"HTTP 429.*deadline"):
        closes()


def test_a_short_window_is_not_silent(server, tmp_path, caplog):
    fetched(tmp_path)
    assert "shorter than expected: SP500 starts on 2023-05-08, not 2014-06-29" in caplog.text


def test_a_sliding_window_changes_nothing_and_is_no_revision(keyless, tmp_path, caplog):
    keyless.serve("SP500", invented_prices(2700))
    keyless.now = datetime(2024, 6, 29, 11, tzinfo=UTC)
    saturday, served = fetched(tmp_path, implied_vol="none"), keyless.rows_of("SP500")
    keyless.now = datetime(2024, 7, 1, 11, tzinfo=UTC)
    assert keyless.rows_of("SP500") != served
    assert fetched(tmp_path, implied_vol="none") == saturday
    assert not caplog.records


def test_a_reply_that_unpacks_past_the_cap_is_refused(keyless):
    keyless.fail("gzip_bomb")
    with pytest.raises(RunError, match="larger than 20 MB"):
        closes(retries=0)


@pytest.mark.parametrize("series", ["NOSUCH", "../SP500", "SP500,VIXCLS"])
def test_an_unknown_id_is_wrong_input(server, series):
    with pytest.raises(InputError, match=r"no series NOSUCH|not a FRED id"):
        closes(series)


@pytest.mark.parametrize("key", ["short", "z" * 32])
def test_a_bad_key_is_wrong_input(keyed, monkeypatch, key):
    with monkeypatch.context() as patch:
        patch.setenv("FRED_API_KEY", key)
        with pytest.raises(InputError, match="does not accept FRED_API_KEY"):
            closes()


def test_units_that_are_no_price_level_are_refused_and_nothing_is_stored(keyed, tmp_path):
    keyed.serve("SOMERATE", PRICES, units="Percent")
    with pytest.raises(InputError, match="'Percent', which is not a price level"):
        fetched(tmp_path, series="SOMERATE")
    assert not list(tmp_path.iterdir())


def test_a_refused_window_stores_nothing(server, tmp_path):
    server.revise("SP500", PRICES.dates[9], -36.98)
    with pytest.raises(InputError, match=f"-36.98 on {PRICES.dates[9]}"):
        fetched(tmp_path)
    assert not list(tmp_path.iterdir())


def test_each_series_is_fetched_once_a_run_even_when_it_fails(server):
    server.fail(403, series="VIXCLS")
    fred = Fred(FredSettings())
    for _ in range(3):
        assert fred.fetch("SP500").observations[PRICES.dates[0]] == PRICES.closes[0]
        with pytest.raises(RunError):
            fred.fetch("VIXCLS")
    assert len(server.requests) == 2


def test_without_the_vix_its_stored_values_are_used_with_a_warning(server, tmp_path, caplog):
    server.fail(500, series="VIXCLS", times=4)
    with pytest.raises(RunError, match=r"VIXCLS.*none is stored.*--implied-vol"):
        fetched(tmp_path)
    server.now = datetime(2024, 6, 28, 11, tzinfo=UTC)
    fetched(tmp_path)
    server.now = datetime(2024, 6, 29, 11, tzinfo=UTC)
    server.fail(500, series="VIXCLS")
    inputs = fetched(tmp_path)
    assert (inputs.prices.dates[-1], inputs.implied.dates[-1]) == (date(2024, 6, 28), date(2024, 6, 27))
    assert "Using the stored values, which end on 2024-06-27" in caplog.text


def test_failed_prices_never_fall_back_on_the_history(server, tmp_path):
    fetched(tmp_path)
    server.fail(500)
    with pytest.raises(RunError, match="make demo"):
        fetched(tmp_path)


@pytest.mark.parametrize(
    ("now", "stale_days"), [(datetime(2024, 7, 2, 3, tzinfo=UTC), 0), (datetime(2024, 7, 2, 5, tzinfo=UTC), 2)]
)
def test_staleness_is_judged_by_the_date_in_new_york(server, tmp_path, now, stale_days):
    server.now = now
    assert fetched(tmp_path).stale_days == stale_days
