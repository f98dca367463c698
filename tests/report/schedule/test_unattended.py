"""The printed cron line, really run: FRED, Quarto, TLS and a login, with nothing but what cron provides."""

import html
import io
import math
import re
import subprocess
from itertools import accumulate
from types import SimpleNamespace

import pytest
from pypdf import PdfReader

from riskbrief.analysis.inputs import Prices
from riskbrief.report import clock
from riskbrief.report.editions.store import store_of
from tests.support.commands import PROGRAM
from tests.support.desk import Desk
from tests.support.fred_server import KEY, FredServer
from tests.support.markets import weekdays
from tests.support.smtp_server import SmtpServer, text_of

CRO, PASSWORD = "cro@example.com", "a $ecret"
# The report prints no other model's ES of its own accord, so a template of the user's does.
OWN_BLOCK = """{% set row = r.chapters["summary"].tables["other_models"].row(model="historical") %}
{{ facts([["Historical", "Its ES is " ~ row.es_975|percent(2) ~ " and its VaR is " ~ row.var_99|percent(2)]]) }}"""


def closes():
    """Small gains, and in the last 250 days losses of 1 to 7%."""
    returns = [0.001 + 0.0001 * (day % 9) for day in range(399)]
    for loss in range(1, 8):
        returns[-30 * loss] = -loss / 100
    return Prices(weekdays(400, clock.today()), tuple(1000 * math.exp(each) for each in accumulate([0, *returns])))


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    folder, elsewhere = tmp_path_factory.mktemp("night") / "100% it's $here", tmp_path_factory.mktemp("elsewhere")
    (folder / "templates").mkdir(parents=True)
    (folder / "templates" / "since.md.j2").write_text(OWN_BLOCK)
    with FredServer(keyed=True) as fred, SmtpServer("starttls", folder, password=PASSWORD) as smtp:
        fred.serve("INVENTED", closes())
        desk = Desk(folder, smtp)
        desk.configure({"data": {"series": "INVENTED"}, "report": {"templates": "templates", "chapters": []}}, to=[CRO])
        secrets = fred.environment | {"RISKBRIEF_SMTP_PASSWORD": PASSWORD, "RISKBRIEF_CACHE": elsewhere / "cache"}
        (folder / "riskbrief.env").write_text("".join(f"{name}='{value}'\n" for name, value in secrets.items()))
        entry = subprocess.run([PROGRAM, "schedule", "cron"], cwd=folder, capture_output=True, text=True, check=True)
        line = entry.stdout.splitlines()[-1].split(" ", 5)[5].replace(r"\%", "%")

        def run(*variables):
            command = ["env", "-i", *variables, "/bin/sh", "-c", line]
            return subprocess.run(
                command, cwd="/", stdin=subprocess.DEVNULL, capture_output=True, start_new_session=True
            )

        runs = [run("HOME=/dev/null"), run()]
        fred.fail(403)
        runs.append(run())
    log = (folder / "riskbrief.log").read_text()
    return SimpleNamespace(runs=runs, log=log, smtp=smtp, store=store_of(desk.out, "INVENTED"))


def test_case_21_it_works_or_fails_loudly(night):
    assert [(run.returncode, run.stdout + run.stderr) for run in night.runs] == [(0, b""), (0, b""), (1, b"")], (
        night.log
    )
    assert [(each.recipients, each.encrypted) for each in night.smtp.received] == [([CRO], True)]
    assert re.search(r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ error: .*HTTP 403", night.log, re.MULTILINE)
    assert not any(text in night.log for text in (KEY, PASSWORD, "\x1b", "Traceback"))


def test_case_9_expected_shortfall_is_one_number_in_html_pdf_and_mail(night):
    (message,) = night.smtp.inbox(CRO)
    (attachment,) = message.iter_attachments()
    edition = night.store.find(re.search(r"_(.*)\.pdf", attachment.get_filename())[1] + ".r1")
    assert attachment.get_content() == edition.read("report.pdf")
    pages = [edition.read("report.html").decode(), text_of(message, "html")]
    texts = [html.unescape(re.sub("<[^>]*>", " ", page)) for page in pages]
    texts += [text_of(message), PdfReader(io.BytesIO(attachment.get_content())).pages[0].extract_text()]
    headline = edition.manifest.headline
    es, var = (f"{100 * (1 - math.exp(-headline[name])):.2f}%" for name in ("es_975", "var_99"))
    assert es != var
    assert message["Subject"].endswith(f"99% VaR {var}, ES {es}")
    for text in (" ".join(text.split()) for text in texts):
        # (7 + 6 + 5 + 4 + 3 + 2 + 1/4) / 6.25, and the third worst
        assert "Its ES is 4.36% and its VaR is 5.00%" in text
        assert re.search(rf"Expected shortfall, 97.5%:? {es}", text)
