"""A folder with settings and editions, for tests of delivery. Its editions are variations on one real analysis."""

import json
from datetime import date, timedelta
from functools import cache

import msgspec
from msgspec.structs import replace

from riskbrief.analysis.results import Results, Table, all_findings
from riskbrief.analysis.settings import ReportSettings, Settings
from riskbrief.report.building.steps import analyse, edition_files
from riskbrief.report.document.compose import compose
from riskbrief.report.editions.edition import PAGE_ONE, RESULTS, page_one_chart
from riskbrief.report.editions.manifest import MANIFEST, Manifest, sha256
from riskbrief.report.editions.request import BuildRequest
from riskbrief.report.editions.store import store_of
from tests.support.commands import invoke, start
from tests.support.documents import altered
from tests.support.markets import inputs_of, invented_prices

MON, TUE, WED, THU, FRI = (date(2024, 6, day) for day in range(24, 29))
STYLE = ReportSettings(position=1e6, limit=1e5, currency="USD")


@cache
def _original():
    request = BuildRequest(inputs_of(invented_prices(400, last=FRI), settings=Settings(report=STYLE)))
    files = edition_files(request, ["json"], analyse(request.inputs, cached=False))
    return (
        request,
        msgspec.json.decode(files[RESULTS], type=Results),
        msgspec.json.decode(files[MANIFEST], type=Manifest),
    )


def _with_column(table, name, cells):
    return replace(table, columns=table.columns | {name: cells})


def _varied(results, var, money, zone, findings, exceptions):
    headline = results.chapters["summary"].tables["headline"]
    recent = results.chapters["recent_days"].tables["recent_days"]
    assert headline["measure"][0] == "var_99"
    headline = _with_column(headline, "value", [var, *headline["value"][1:]])
    headline = _with_column(headline, "of_nav", [var, *headline["of_nav"][1:]])
    headline = _with_column(headline, "money", [money, *headline["money"][1:]])
    recent = _with_column(recent, "exception", [day in map(str, exceptions) for day in recent["date"]])
    results = altered(results, "recent_days", tables={"recent_days": recent})
    return altered(results, "summary", findings=findings, values={"var_99": var}, tables={"headline": headline})


def _with_breaches(results, today, days):
    limits = results.chapters["limits"].tables["limits"]
    rows = [
        {"limit": limits["limit"][0], "began": str(day), "ended": str(day + timedelta(1)) if day < today else None}
        | {"days": 1, "may_be_older": False}
        for day in sorted(days)
    ]
    if today in days:
        for name, cell in {"state": "breached", "breach_began": str(today), "breach_days": 1}.items():
            limits = _with_column(limits, name, [cell])
    breaches = Table(
        ("limit", "began"),
        {name: [row[name] for row in rows] for name in ("limit", "began", "ended", "days", "may_be_older")},
    )
    return altered(results, "limits", tables={"limits": limits, "limit_breaches": breaches})


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {_toml(each)}" for name, each in value.items()) + "}"
    return f"[{', '.join(map(_toml, value))}]" if isinstance(value, list) else json.dumps(value, ensure_ascii=False)


class Desk:
    def __init__(self, folder, smtp):
        self.folder, self.smtp = folder, smtp
        self.out, self.config = folder / "editions", folder / "riskbrief.toml"
        self.exceptions = set()  # later editions keep those of earlier ones
        self.breached = set()  # likewise; each is a breach of one day
        self.places = ["--out", str(self.out), "--config", str(self.config)]

    def configure(self, tables=None, **mail):
        tables = {"data": {"series": "TEST"}} if tables is None else tables
        tables = tables | {"mail": self.smtp.settings | mail}
        self.config.write_text("".join(f"{name} = {_toml(table)}\n" for name, table in tables.items()))

    def run(self, *arguments):
        return invoke(*arguments, *self.places)

    def send(self, *arguments):
        return self.run("send", *arguments)

    def start(self, *arguments):
        """The real program, as a process of its own."""
        return start(*arguments, *self.places, "--as-of", FRI)

    def publish(
        self,
        day=FRI,
        *,
        series="TEST",
        target=None,
        var=0.02,
        money=20_000.0,
        zone="green",
        last_day="within VaR",
        limit="within",
        exceptions=(),
        style=STYLE,
        stale_days=0,
        backfilled=False,
        demo=False,
        file_title="",
        pdf=True,
        page_one=True,
        logo=None,
    ):
        request, results, manifest = _original()
        shared = {"series": series, "date": day, "target_date": target or day + timedelta(1)}
        shared |= {"stale_days": stale_days, "backfilled": backfilled}
        self.exceptions = self.exceptions - {day} | {*exceptions, *[day] * (last_day == "exception")}
        results = _varied(
            results, var, money, zone, {"last_day": last_day, "limit": limit, "traffic_light": zone}, self.exceptions
        )
        self.breached = self.breached - {day} | {*[day] * (limit == "breached")}
        results = _with_breaches(results, day, self.breached)
        source = replace(
            results.source, kind="demo" if demo else "file", name=file_title or "test.csv", title=file_title
        )
        results = replace(results, settings=Settings(report=style), source=source, **shared)
        # As if a revised close had given these numbers, since only that or a setting corrects a mail.
        prices = replace(
            request.inputs.prices,
            closes=(*request.inputs.prices.closes[:-1], hash((var, money, zone, last_day, limit)) % 1e6),
        )
        inputs = replace(request.inputs, prices=prices, settings=results.settings, calendar="weekdays")
        files = replace(request, inputs=inputs, logo=logo).files()
        files |= {RESULTS: msgspec.json.encode(results), "tables/01_prices.csv": b"date,close\n"}
        if pdf:
            files |= {"report.pdf": f"%PDF {series} {day} {var}".encode(), "report.html": f"<p>{day} {var}".encode()}
            files["brief.pdf"] = b"%PDF brief"
        if page_one:
            parts = compose(replace(results, settings=Settings(report=replace(style, chapters=())))).page_one
            files |= {page_one_chart(part.name): b"chart" for part in parts if part.kind == "chart"}
            files |= {PAGE_ONE: msgspec.json.encode(parts)}
        hashes = {name: sha256(content) for name, content in files.items()}
        manifest = replace(
            manifest, demo=demo, zone=zone, findings=all_findings(results.chapters), files=hashes, **shared
        )
        store = store_of(self.out, series)
        with store.lock():
            return store.publish(day, files | {MANIFEST: msgspec.json.encode(manifest)})
