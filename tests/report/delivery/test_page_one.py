"""A mail shows the page one that the edition stored."""

import io
import re
import subprocess
import sys
from pathlib import Path

from PIL import Image

from tests.support.commands import succeed
from tests.support.desk import MON, Desk
from tests.support.documents import skip_quarto
from tests.support.markets import invented_prices, write_csv
from tests.support.smtp_server import text_of

A = "a@example.com"
SINCE = """Ring the *desk* on {{ "<5>" }}, see {{ ref("own") }}.
{% call(row) table("own", "Our table", ["Name", "Value"]) %}{{ row("VaR & co", 12) }}{% endcall %}"""
SEND = """
import sys
from riskbrief.report.cli import app
app(["send", "2024-06-24"], standalone_mode=False)
assert "matplotlib" not in sys.modules
"""


def test_a_users_own_page_one_is_mailed_with_its_chart_though_its_template_is_gone(here, smtp, monkeypatch):
    skip_quarto(monkeypatch)
    write_csv(Path("closes.csv"), invented_prices(400, last=MON))
    Path("mine").mkdir()
    Path("mine/since.md.j2").write_text(SINCE)
    desk, data = Desk(here, smtp), {"series": "TEST", "prices": "closes.csv"}
    desk.configure({"data": data, "report": {"templates": "mine", "chapters": []}}, to=[A])
    succeed("build", "--as-of", "2024-06-24")
    Path("mine/since.md.j2").unlink()
    run = subprocess.run([sys.executable, "-c", SEND], capture_output=True)
    assert run.returncode == 0, run.stderr
    (message,) = smtp.inbox(A)
    assert "Ring the *desk* on <5>, see the report. Our table Name | Value VaR & co | 12" in text_of(message)
    html = text_of(message, "html")
    assert ("on &lt;5&gt;" in html, ">VaR &amp; co</td>" in html) == (True, True)
    (chart,) = (part for part in message.walk() if part["Content-ID"])
    assert re.findall(r'src="([^"]*)"', html) == [f"cid:{chart['Content-ID'].strip('<>')}"]
    picture = Image.open(io.BytesIO(chart.get_content()))
    assert (picture.width, picture.convert("L").getextrema()[0] < 100) == (910, True)


def test_an_edition_without_a_stored_page_one_is_mailed_with_its_figures(desk, smtp):
    """Release 0.1 stored none."""
    desk.configure(to=[A])
    desk.publish(var=0.0234, limit="breached", page_one=False)
    assert desk.send().exit_code == 0
    (message,) = smtp.inbox(A)
    for body in (text_of(message), text_of(message, "html")):
        assert all(words in body for words in ("The 99% VaR", "2.34%", "USD 20,000", "breached", "is attached"))
    assert [part.get_content_type() for part in message.iter_attachments()] == ["application/pdf"]
