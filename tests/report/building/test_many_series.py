import json
import os
import signal
import time
from pathlib import Path
from unittest import mock

import pytest
from distributed import Client, LocalCluster
from msgspec.structs import replace
from pypdf import PdfReader

from riskbrief.report.building.overview import write_overview
from riskbrief.report.config import Config
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.store import store_of
from tests.support.commands import files_of, finish, invoke, start, succeed
from tests.support.fred_server import FredServer
from tests.support.markets import invented_prices, write_csv

FILES = ("A", "B", "C", "D")
JSON = ("--formats", "json")


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Four files, a FRED series and two bad series, built once."""
    folder = tmp_path_factory.mktemp("many")
    entries = ""
    for seed, name in enumerate(FILES, 1):
        write_csv(folder / f"{name}.csv", invented_prices(400, seed=seed))
        entries += f'[[series]]\nid = "{name}"\nprices = "{name}.csv"\n'
    (folder / "files.toml").write_text(entries)
    others = '[[series]]\nid = "GONE"\n[[series]]\nid = "DJIA"\nreport.position = 5\n[[series]]\nid = "LATE"\n'
    (folder / "all.toml").write_text(entries + others)
    with FredServer() as fred, mock.patch.dict(os.environ, RISKBRIEF_CORES="2"):
        fred.serve("DJIA", invented_prices(400, seed=7))
        fred.serve("LATE", invented_prices(400, seed=8, last=invented_prices(400).dates[-6]))
        result = invoke(
            "build", *JSON, "--as-of", "2024-06-28", "--config", folder / "all.toml", "--out", folder / "out"
        )
    return folder, result


def test_bad_series_stop_no_other_and_show_in_the_overview_and_the_status(desk):
    folder, result = desk
    assert result.exit_code == 2
    assert "GONE: FRED has no series GONE" in result.stderr
    tables = json.loads((folder / "out/_overview/overview.json").read_text())["tables"]
    assert tables["problems"]["columns"]["series"] == ["GONE", "LATE"]
    editions = {name: store_of(folder / "out", name).latest().manifest for name in (*FILES, "DJIA")}
    for table, measure in (("by_risk", lambda each: each.headline["var_99"]), ("by_change", lambda each: each.change)):
        assert tables[table]["columns"]["series"] == sorted(editions, key=lambda name: -measure(editions[name]))
    assert [name for name, each in editions.items() if each.settings.report.position] == ["DJIA"]


def test_one_series_built_alone_has_the_same_bytes(desk, tmp_path):
    folder, _ = desk
    succeed("build", *JSON, "--series", "B", "--config", folder / "all.toml", "--out", tmp_path)
    assert files_of(tmp_path / "B/2024-06-28") == files_of(folder / "out/B/2024-06-28")
    assert not (tmp_path / "A").exists()


def test_the_overview_of_twenty_series_is_one_page_and_is_not_made_twice(desk, tmp_path):
    one = Edition(desk[0] / "out/A/2024-06-28").manifest
    editions = [replace(one, series=f"Series {number}", change=(number - 3) / 100) for number in range(20)]
    arguments = (tmp_path, Config(), editions, {"Oil": "a price is below zero"}, frozenset(["pdf"]))
    pdf, _ = write_overview(*arguments)
    (page,) = PdfReader(pdf).pages
    text = " ".join(page.extract_text().split())
    for words in (
        "Of 20 series, risk is up on the day in 16 and down in 3;",
        "Oil is not ranked",
        "Series 19 +16%",
        "Series 0 −3%",
    ):
        assert words in text
    written = pdf.stat().st_mtime_ns
    write_overview(*arguments)
    assert pdf.stat().st_mtime_ns == written


def test_a_dask_cluster_gives_the_same_bytes_though_a_worker_is_killed(desk, tmp_path):
    folder, _ = desk
    options = {"host": "127.0.0.1", "dashboard_address": None, "env": {"RISKBRIEF_CACHE": str(tmp_path / "cache")}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        pids = client.run(os.getpid)
        address = ("--scheduler", cluster.scheduler_address)
        build = start("build", *JSON, *address, "--config", folder / "files.toml", "--out", tmp_path / "out")
        while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
            assert build.poll() is None, build.communicate()
            time.sleep(0.02)
        os.kill(pids[busy[0]], signal.SIGKILL)
        finish(build)
    for name in FILES:
        assert files_of(tmp_path / "out" / name / "2024-06-28") == files_of(folder / "out" / name / "2024-06-28")


def test_a_scheduler_that_does_not_answer_is_named(here, monkeypatch):
    monkeypatch.setattr("riskbrief.report.building.cluster.CONNECT_SECONDS", 0.2)
    result = invoke("build", "--prices", "closes.csv", "--scheduler", "tcp://127.0.0.1:9")
    assert (result.exit_code, "no Dask scheduler answers" in result.stderr) == (1, True)
    assert not Path("editions").exists()
