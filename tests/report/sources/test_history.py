import os
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.settings import Settings
from riskbrief.report.errors import RunError
from riskbrief.report.sources import history
from riskbrief.report.sources.fred import Fred
from riskbrief.report.sources.fred_replies import Reply
from riskbrief.report.sources.history import Replaced
from riskbrief.report.sources.load import load
from riskbrief.report.sources.request import DataSettings, FredSettings
from riskbrief.report.sources.window import inputs_at
from tests.support.fred_server import FredServer
from tests.support.markets import shared

START = datetime(2024, 1, 10, 12, tzinfo=UTC)


def record(folder, closes, hours=0):
    reply = Reply({date(2024, 1, day): close for day, close in closes.items()})
    return history.record(folder, "X", reply, START + timedelta(hours=hours))


def stored(folder):
    return {close.day.day: close.close for close in history.read(folder, "X").closes}


def test_the_format_is_as_documented(tmp_path):
    record(tmp_path, {2: 100.0, 3: 101.0})
    record(tmp_path, {2: 100.0, 3: 101.5}, hours=1)
    assert (tmp_path / "X.json").read_text() == (
        '{"format":1,"series":"X","title":"","units":null,"closes":[["2024-01-02",100.0,"2024-01-10T12:00:00Z",[]],\n'
        '["2024-01-03",101.5,"2024-01-10T12:00:00Z",[[101.0,"2024-01-10T13:00:00Z"]]]]}\n'
    )


def test_a_revision_keeps_the_old_value_and_is_logged(tmp_path, caplog):
    record(tmp_path, {2: 100.0, 3: 101.0})
    revised = record(tmp_path, {2: 99.0, 3: 101.0}, hours=5).closes[0]
    assert (revised.first_seen, revised.earlier) == (START, (Replaced(100.0, START + timedelta(hours=5)),))
    assert "2024-01-02 from 100.0 to 99.0" in caplog.text


@pytest.mark.parametrize(
    "reply",
    [
        {2: 99.0, 3: 101.0, 4: 102.0},
        {4: 102.0},
        {2: 55.0, 3: 101.0, 4: None},
        {2: 100.0, 3: 101.0, 4: 102.0},
        {2: 99.0, 3: None, 4: 102.0, 5: None},
    ],
    ids=["same", "shorter", "older", "from before the revision", "blanks"],
)
def test_a_reply_with_nothing_new_leaves_the_file_untouched(tmp_path, reply):
    record(tmp_path, {2: 100.0, 3: 101.0, 4: 102.0})
    record(tmp_path, {2: 99.0, 3: 101.0, 4: 102.0})
    before = (tmp_path / "X.json").stat()
    record(tmp_path, reply, hours=1)
    after = (tmp_path / "X.json").stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_a_reply_with_a_newer_close_can_restore_or_withdraw_a_value(tmp_path):
    record(tmp_path, {2: 100.0, 3: 101.0})
    record(tmp_path, {2: 99.0, 3: 101.0})
    withdrawn = record(tmp_path, {2: 100.0, 3: None, 4: 102.0}).closes[1]
    assert stored(tmp_path) == {2: 100.0, 3: None, 4: 102.0}
    assert withdrawn.earlier[0].close == 101.0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-9], "X.json is damaged"),
        (lambda text: "", "X.json is damaged"),
        (lambda text: text.replace("01-03", "01-01"), "X.json is damaged"),
        (lambda text: text.replace('"X"', '"Y"'), "X.json is damaged"),
        (lambda text: '{"format": 2, "closes": {}}', "X.json has format 2"),
    ],
)
def test_a_damaged_or_newer_history_is_refused_and_kept(tmp_path, change, message):
    record(tmp_path, {2: 100.0, 3: 101.0})
    path = tmp_path / "X.json"
    path.write_text(text := change(path.read_text()))
    with pytest.raises(InputError, match=message):
        record(tmp_path, {4: 102.0})
    assert path.read_text() == text


def test_a_full_disk_leaves_the_history_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    record(tmp_path, {2: 100.0})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RunError, match="No space left"):
        record(tmp_path, {3: 101.0})
    assert stored(tmp_path) == {2: 100.0}
    assert not list(tmp_path.glob("*.draft"))


def test_writers_at_once_lose_nothing(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda day: record(tmp_path, {day: 100.0 + day}), range(1, 13)))
    assert stored(tmp_path) == {day: 100.0 + day for day in range(1, 13)}


def test_eight_real_fetches_give_six_inputs_that_later_fetches_do_not_change(tmp_path):
    issued = {}
    with FredServer() as server:
        for path in sorted(shared("vintages").iterdir()):
            server.serve("SP500", path, years=99)
            server.now = datetime.fromisoformat(f"{path.stem[-10:]}T11:00Z")
            loaded = load(DataSettings(implied_vol="none"), Fred(FredSettings()), tmp_path, None)
            inputs = inputs_at(loaded, None, Settings())
            assert issued.setdefault(inputs.prices.dates[-1], inputs) == inputs
    assert len(issued) == 6
    assert all(inputs_at(loaded, day, Settings()) == inputs for day, inputs in issued.items())
