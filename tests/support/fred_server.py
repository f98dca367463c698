"""A FRED on the loopback address: both of its services, their habits and their faults.

with FredServer() as fred:          # sets RISKBRIEF_FRED_URL, which child processes inherit
    fred.serve("SP500", prices)     # Prices, {date: close}, or the path of a FRED CSV file
    fred.now = datetime(...)        # optional: slides the window, hides later closes, and sets report.clock
    fred.fail("hang", times=2)      # see FAULTS; a number is an HTTP status
"""

import csv
import gzip
import io
import json
import os
import socket
import struct
import threading
import time
import zipfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import date, timedelta
from datetime import time as time_of_day
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qsl, urlsplit
from zoneinfo import ZoneInfo

from riskbrief.report import clock

KEY = "0123456789abcdef0123456789abcdef"
PUBLISHED = time_of_day(19, 11)  # US Central
HTML = b"<!DOCTYPE html><html><body><h1>Something went wrong</h1></body></html>"
FAULTS = (
    "hang",  # accept, and never answer
    "reset",
    "drip",  # the body, one byte a second
    "drip_headers",
    "slow_504",
    "html",  # an error page with status 200
    "cut",  # the connection closes inside the last value
    "cut_without_length",
    "stale",  # the last three rows are missing
    "echo_key",  # a 500 whose message repeats the address
    "redirect",
    "gzip_bomb",
)


@dataclass
class Served:
    rows: dict  # date -> text of the value; "" where there is none
    title: str
    units: str
    frequency: str
    years: int | None


@dataclass
class Request:
    path: str
    query: dict
    at: float
    agent: str


class FredServer:
    def __init__(self, *, keyed=False, quick=True):
        """`keyed` sets FRED_API_KEY. `quick` takes the pauses out of a client in this process."""
        self.now = None
        self.date_header = "observation_date"
        self.missing = ""  # or "."
        self.line_end, self.prefix = "\n", ""  # or CRLF, and a byte-order mark
        self.page_size = 100_000
        self.calls_per_second = None  # beyond this, 429
        self.retry_after = None
        self.requests = []
        self.series = {}
        self.stopped = threading.Event()
        self._faults = []
        self._keyed, self._quick = keyed, quick

    def serve(self, name, rows, *, title=None, units="Index", frequency="Daily, Close", years=None):
        """Serve these rows. Weekdays without a close get an empty row. SP500 slides, once `now` is set."""
        if isinstance(rows, str | Path):
            table = csv.reader(Path(rows).read_text().splitlines())
            rows = {date.fromisoformat(row[0]): row[1] for row in table if row and row[0][:1].isdigit()}
        elif not isinstance(rows, dict):
            rows = dict(zip(rows.dates, rows.closes, strict=True))
        texts = {day: "" if value in (None, ".") else str(value) for day, value in rows.items()}
        if frequency.startswith("Daily"):
            days = (min(rows) + timedelta(step) for step in range((max(rows) - min(rows)).days))
            texts = {day: "" for day in days if day.weekday() < 5} | texts
        years = years or (10 if name == "SP500" else None)
        self.series[name] = Served(dict(sorted(texts.items())), title or name, units, frequency, years)

    def revise(self, name, day, close):
        self.series[name].rows[day] = "" if close is None else str(close)

    def fail(self, fault, *, times=10**9, series=None):
        assert isinstance(fault, int) or fault in FAULTS
        self._faults.append([fault, times, series])

    def recover(self):
        self._faults.clear()

    def rows_of(self, name):
        served = self.series[name]
        if self.now is None:
            return list(served.rows.items())
        central = self.now.astimezone(ZoneInfo("America/Chicago"))
        last = central.date() - timedelta(central.time() < PUBLISHED)
        first = (central.year - served.years, central.month, central.day) if served.years else ()
        return [(day, text) for day, text in served.rows.items() if first <= day.timetuple()[:3] and day <= last]

    def next_fault(self, name):
        for entry in self._faults:
            if entry[1] > 0 and entry[2] in (None, name):
                entry[1] -= 1
                return entry[0]
        recent = [request for request in self.requests if request.at > time.monotonic() - 1]
        return 429 if self.calls_per_second and len(recent) > self.calls_per_second else None

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.fred = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        self.environment = {
            "RISKBRIEF_FRED_URL": self.url,
            "FRED_API_KEY": KEY if self._keyed else "",
            "no_proxy": "127.0.0.1",
        }
        real_now = clock.now
        self._patches = ExitStack()
        self._patches.enter_context(mock.patch.dict(os.environ, self.environment))
        self._patches.enter_context(mock.patch.object(clock, "now", side_effect=lambda: self.now or real_now()))
        if self._quick:
            self._patches.enter_context(
                mock.patch.multiple("riskbrief.report.sources.fred", CALL_SECONDS=0, FIRST_RETRY_SECONDS=0)
            )
        return self

    def close_port(self):
        self.stopped.set()
        self._http.shutdown()
        self._http.server_close()

    def __exit__(self, *_):
        self.close_port()
        self._patches.close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.fred = self.server.fred
        address = urlsplit(self.path)
        self.query, self.api = dict(parse_qsl(address.query)), address.path.startswith("/fred/")
        self.fred.requests.append(Request(address.path, self.query, time.monotonic(), self.headers["User-Agent"]))
        self.name = self.query.get("series_id" if self.api else "id", "")
        self.fault = self.fred.next_fault(self.name)
        services = {
            "/graph/fredgraph.csv": self.download,
            "/fred/series": self.description,
            "/fred/series/observations": self.observations,
        }
        with suppress(ConnectionError):
            if isinstance(self.fault, int):
                self.refuse(self.fault)
            elif self.fault and hasattr(self, self.fault):
                getattr(self, self.fault)()
            elif self.api and (complaint := self.complaint()):
                self.refuse(400, complaint)
            else:
                services.get(address.path, lambda: self.refuse(404))()

    # The services

    def rows(self, name, first, last):
        rows = self.fred.rows_of(name)[: -3 if self.fault == "stale" else None]
        return [(day, text) for day, text in rows if (first or "0") <= str(day) <= (last or "9")] or rows

    def download(self):
        names = self.name.split(",")[:12]
        if not all(name in self.fred.series for name in names):
            return self.refuse(404)
        groups = {}
        for name in names:
            groups.setdefault(self.fred.series[name].frequency.lower(), []).append(name)
        if len(groups) == 1:
            return self.send(200, self.table(names), {"Content-Disposition": f'attachment; filename="{self.name}.csv"'})
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for label, group in groups.items():
                archive.writestr(f"{label}.csv", self.table(group))
        return self.send(200, packed.getvalue(), {"Content-Disposition": 'attachment; filename="fredgraph.zip"'})

    def table(self, names):
        columns = [dict(self.rows(name, self.query.get("cosd"), self.query.get("coed"))) for name in names]
        rows = [[self.fred.date_header, *names]]
        for day in sorted(set().union(*columns)):
            rows.append([str(day), *(column.get(day) or self.fred.missing for column in columns)])
        return (self.fred.prefix + "".join(",".join(row) + self.fred.line_end for row in rows)).encode()

    def complaint(self):
        key = self.query.get("api_key")
        if key is None:
            return "Variable api_key is not set."
        if len(key) != 32:
            return "The value for variable api_key is not a 32 character alpha-numeric lower-case string."
        if key != KEY:
            return "The value for variable api_key is not registered."
        if self.name not in self.fred.series:
            return "The series does not exist."
        return "The series does not exist in ALFRED." if "realtime_start" in self.query else None

    def description(self):
        served = self.fred.series[self.name]
        about = {"id": self.name, "title": served.title, "units": served.units, "frequency": served.frequency}
        self.send_json(200, {"seriess": [about]})

    def observations(self):
        rows = self.rows(self.name, self.query.get("observation_start"), self.query.get("observation_end"))
        offset, limit = (
            int(self.query.get("offset", 0)),
            min(int(self.query.get("limit", 100_000)), self.fred.page_size),
        )
        today = dict.fromkeys(("realtime_start", "realtime_end"), str(clock.today()))
        page = [today | {"date": str(day), "value": text or "."} for day, text in rows[offset : offset + limit]]
        counts = {"units": "lin", "count": len(rows), "offset": offset, "limit": limit}
        self.send_json(200, today | counts | {"observations": page})

    # Replies

    def refuse(self, status, message=""):
        if self.api and status in (400, 404, 423, 429, 500):
            text = f"{HTTPStatus(status).phrase}.  {'Exceeded Rate Limit' if status == 429 else message}"
            self.send_json(status, {"error_code": status, "error_message": text})
        else:
            self.send(status, b"" if status == 304 else HTML)

    def send_json(self, status, document):
        if self.query.get("file_type") != "json":
            return self.send(status, b'<?xml version="1.0" encoding="utf-8" ?><error/>')
        body, headers = json.dumps(document).encode(), {"Last-Modified": self.date_time_string()}
        if "gzip" in self.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = gzip.compress(body, 1), "gzip"
        return self.send(status, body, headers)

    def send(self, status, body, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        if status == 429 and self.fred.retry_after is not None:
            self.send_header("Retry-After", str(self.fred.retry_after))
        if self.fault != "cut_without_length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.fault == "drip":
            self.trickle(body)
        elif self.fault in ("cut", "cut_without_length"):
            self.wfile.write(body[: len(body) // 2 if self.api else body.rindex(b",") + 3])
        else:
            self.wfile.write(body)

    def trickle(self, content):
        for byte in content:
            self.wfile.write(bytes([byte]))
            if self.fred.stopped.wait(1):
                return

    # Faults that replace the reply

    def hang(self):
        self.fred.stopped.wait()

    def reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.connection.close()

    def drip_headers(self):
        self.trickle(b"HTTP/1.1 200 OK\r\nX-Padding: " + b"x" * 600)

    def slow_504(self):
        self.fred.stopped.wait(0.5)
        self.refuse(504)

    def html(self):
        self.send(200, HTML)

    def echo_key(self):
        self.refuse(500, f"Could not serve {self.path}")

    def redirect(self):
        self.send(302, b"", {"Location": f"{self.fred.url}/elsewhere?{urlsplit(self.path).query}"})

    def gzip_bomb(self):
        self.send(200, gzip.compress(b"0" * 1_000_000, 1) * 300, {"Content-Encoding": "gzip"})
