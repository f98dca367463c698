from datetime import UTC, datetime
from functools import cache

import pytest

from riskbrief.report import clock
from riskbrief.report.delivery import operator, page
from riskbrief.report.document.jinja import environment
from riskbrief.report.secrets import PASSWORD
from tests.support.desk import Desk
from tests.support.smtp_server import SmtpServer


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path_factory):
    monkeypatch.delenv(PASSWORD, raising=False)
    monkeypatch.setattr(clock, "now", lambda: datetime(2024, 6, 25, 1, 40, tzinfo=UTC))
    spare = tmp_path_factory.mktemp("tools")
    monkeypatch.setattr(operator, "tools_folder", lambda: spare)


@pytest.fixture
def smtp():
    with SmtpServer() as server:
        yield server


@pytest.fixture
def desk(tmp_path, smtp):
    return Desk(tmp_path, smtp)


_stock = cache(environment)


@pytest.fixture
def quick(monkeypatch):
    """For tests of who gets what: no chart is drawn, and the templates are compiled once."""
    monkeypatch.setattr(page, "_picture", lambda *_: ("png", b"chart"))
    for module in ("page", "message"):
        monkeypatch.setattr(f"riskbrief.report.delivery.{module}.environment", lambda language, *_: _stock(language))
