from datetime import UTC, datetime
from functools import cache

import pytest

from riskbrief.report import clock
from riskbrief.report.delivery import operator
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
    """For tests of who gets what: the templates are loaded once."""
    monkeypatch.setattr("riskbrief.report.delivery.message.environment", _stock)
