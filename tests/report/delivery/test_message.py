"""What the mail holds."""

import re
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from riskbrief.report import clock
from riskbrief.report.config.mail import mailbox
from riskbrief.report.delivery.envelope import new_message
from tests.support.desk import FRI, STYLE
from tests.support.smtp_server import text_of

A = "a@example.com"


def mailed(desk, **edition):
    desk.configure(to=[A])
    desk.publish(**edition)
    assert desk.send().exit_code == 0
    return desk.smtp.inbox(A)[-1]


def test_cases_24_and_26_the_chart_is_a_cid_part_the_figures_are_text_and_lines_end_in_crlf(desk, smtp):
    message = mailed(desk, var=0.0234)
    kinds = "multipart/mixed multipart/alternative text/plain multipart/related text/html image/png application/pdf"
    assert [part.get_content_type() for part in message.walk()] == kinds.split()
    *_, chart, pdf = message.walk()
    html = text_of(message, "html")
    assert re.findall(r'src="([^"]*)"', html) == [f"cid:{chart['Content-ID'].strip('<>')}"]
    assert not re.search("data:|<style|<script|<link|<svg", html)
    assert (pdf.get_filename(), pdf.get_content()) == (f"TEST_{FRI}.pdf", f"%PDF TEST {FRI} 0.0234".encode())
    assert message["Subject"].startswith(f"TEST {FRI}: 99% VaR 2.34%, ES ")
    for body in (html, text_of(message)):
        assert all(
            words in body
            for words in ("a 99% VaR of USD 20,000", "2.34% of the position", "Model’s backtest", "Source:")
        )
    raw = smtp.received[0].raw
    assert raw.isascii()
    assert not re.search(rb"(?<!\r)\n|\r(?!\n)|[^\r\n]{999}", raw)
    assert not any(part.defects for part in message.walk())


def test_a_file_with_no_name_of_its_own_is_not_mailed_as_the_default_series(desk, smtp):
    assert mailed(desk, file_title="bitcoin.csv")["Subject"].startswith(f"bitcoin.csv {FRI}: ")


def test_users_text_stays_text(desk, smtp):
    words = '<b>① & "$5" {{ 7 * 7 }}</b>'
    series = "Ω =?utf-8?q?=0D=0ABcc:_x@example.com?= " + "long " * 9 + "end"
    style = replace(STYLE, title=words, organisation=words, disclaimer=f"{words}\n.\nlast line")
    desk.configure({"data": {"series": series, "prices": "p.csv"}}, to=[f"Müller, J. <{A}>"])
    desk.publish(series=series, style=style)
    assert desk.send().exit_code == 0
    (message,) = smtp.inbox(A)
    assert message["Subject"].startswith(f"{series} {FRI}")
    assert (message["Bcc"], message["To"].addresses[0].display_name) == (None, "Müller, J.")
    assert text_of(message).count(words) == 3
    assert text_of(message).endswith(". last line")
    assert text_of(message, "html").count("&lt;b&gt;① &amp; &#34;$5&#34; {{ 7 * 7 }}&lt;/b&gt;") == 4


@pytest.mark.parametrize("subject", ["a\r\nBcc: x@example.com", "=?utf-8?q?=0ABcc:_x@example.com?=", "a\u2028Bcc: x"])
def test_a_subject_cannot_add_a_header(subject):
    raw = new_message(mailbox(A), mailbox(A), subject, "<1@example.com>", "text").as_bytes()
    assert not re.search(rb"[\r\n]Bcc", raw)


def test_the_editions_logo_is_shown(desk):
    message = mailed(desk, logo=(".png", b"\x89PNG logo"))
    html = text_of(message, "html")
    pictures = {f"cid:{part['Content-ID'].strip('<>')}": part for part in message.walk() if part["Content-ID"]}
    assert pictures[re.findall(r'src="([^"]*)"', html)[0]].get_content() == b"\x89PNG logo"


@pytest.mark.usefixtures("quick")
def test_a_mail_says_so_when_the_day_it_forecasts_has_passed(desk, monkeypatch):
    assert "This mail is late" not in text_of(mailed(desk))
    monkeypatch.setattr(clock, "now", lambda: datetime(2024, 7, 2, tzinfo=UTC))
    assert "This mail is late" in text_of(mailed(desk, var=0.03))
