"""What release 0.1 stored still opens, and the daily job carries on from it.

`release-0.1/` is what that release's `riskbrief daily` wrote for invented closes. It is never regenerated. One reader
had the mail, the server put off another, and the operator was told of that.
"""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from riskbrief.analysis.inputs import Prices
from riskbrief.report.config import read_config
from riskbrief.report.editions.edition import Edition
from tests.support.commands import files_of, succeed
from tests.support.desk import Desk
from tests.support.documents import skip_quarto
from tests.support.fred_server import FredServer
from tests.support.markets import invented_prices
from tests.support.smtp_server import SmtpServer, text_of

STORED = Path(__file__).with_name("release-0.1")
OLD = "INVENTED/2024-06-27"
HAD, OWED, BOARD, OPS = (f"{name}@example.com" for name in ("had", "owed", "board", "ops"))
PRICES = invented_prices(400)


@pytest.fixture
def desk(here, monkeypatch):
    shutil.copytree(STORED, "editions", symlinks=True)
    skip_quarto(monkeypatch, charts=False)
    with FredServer() as fred, SmtpServer() as smtp:
        # All but the last closes must come from the stored history.
        fred.serve("INVENTED", Prices(PRICES.dates[-50:], PRICES.closes[-50:]))
        fred.now = datetime(2024, 6, 28, 2, 40, tzinfo=UTC)
        desk = Desk(here, smtp)
        tables = {"data": {"series": "INVENTED"}, "report": {"position": 1e6, "limit": 1e5, "chapters": []}}
        desk.configure(tables, to=[HAD, OWED], alerts_only=[BOARD], operator=[OPS])
        desk.fred = fred
        yield desk


def test_its_edition_is_sent_to_the_reader_who_is_owed_it_and_to_nobody_twice(desk):
    for _ in range(2):
        succeed("send")
    assert [len(desk.smtp.inbox(each)) for each in (HAD, OWED, BOARD, OPS)] == [0, 1, 0, 1]
    (message,) = desk.smtp.inbox(OWED)
    (pdf,) = message.iter_attachments()
    assert pdf.get_content() == (STORED / OLD / "report.pdf").read_bytes()
    assert f"The 99% VaR: {Edition(STORED / OLD).manifest.headline['var_99']:.2%}" in text_of(message)
    said = succeed("verify").stdout
    assert ("riskbrief 0.1.0" in said, "altered" in said) == (True, False)


def test_the_daily_job_carries_on_with_no_correction_and_no_false_flip(desk):
    succeed("daily")
    assert [len(desk.smtp.inbox(each)) for each in (HAD, OWED, BOARD)] == [0, 1, 0]
    succeed("diff", "2024-06-27.r1", "2024-06-27.r2", "--formats", "json")
    (diff,) = Path("editions/INVENTED/diffs").glob("*/diff.json")
    # Both are true: page one's model has changed since, and the new one is backtested on a short history too.
    flipped = [flip["finding"] for flip in json.loads(diff.read_text())["flips"]]
    assert flipped == ["summary.traffic_light", "summary.direction"]

    desk.fred.now = datetime(2024, 6, 29, 1, 40, tzinfo=UTC)
    succeed("daily")
    assert [subject[:19] for subject in desk.smtp.subjects(HAD)] == ["INVENTED 2024-06-28"]
    new = Edition(Path("editions/INVENTED/2024-06-28"))
    assert new.inputs.prices == PRICES
    assert new.results.chapters["limits"].tables["limit_history"]["basis"] == ["reported"] * 2
    assert [each.var_99 for each in new.inputs.issued] == [Edition(STORED / OLD).manifest.headline["var_99"]]
    assert "VaR" in succeed("diff", "2024-06-27.r1", "2024-06-28").stdout
    assert "up to date" in succeed("status", "--check").stdout
    assert files_of(Path("editions", OLD)) == files_of(STORED / OLD)


def test_the_use_of_its_limit_stays_on_record_as_it_was_reported(desk):
    desk.fred.now = datetime(2024, 6, 29, 1, 40, tzinfo=UTC)
    succeed("daily")
    old = Edition(STORED / OLD).results.chapters["summary"]
    new = Edition(Path("editions/INVENTED/2024-06-28")).results.chapters
    first = new["limits"].tables["limit_history"].rows[0]
    assert (first["date"], first["basis"], first["use"]) == ("2024-06-27", "reported", old.values["limit_used"])
    assert new["summary"].findings["limit"] == old.findings["limit"]


def test_every_setting_that_it_knew_is_still_read():
    first, second = read_config(STORED.with_name("release-0.1.toml")).series()
    assert (first.report.position, first.report.limit, first.study.cost_ratio) == (10_000_000, 400_000, 10)
    assert (second.data.series, second.report.position, second.mail.to) == ("DAX", 5_000_000, ("europe@example.com",))
