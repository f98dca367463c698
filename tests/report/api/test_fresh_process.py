"""What only a new interpreter can show, and the examples of docs/python.md."""

import os
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

from tests.support.books import factor_closes, write_wide
from tests.support.commands import succeed
from tests.support.documents import skip_quarto
from tests.support.markets import invented_prices, write_csv
from tests.support.outside import vendor_columns, write_columns

ROOT = Path(__file__).parents[3]
# It has no main guard. The libraries are imported first, since what they do on import is their own affair.
SCRIPT = """
import gc, locale, logging, os, random, signal, sys, threading, warnings
import matplotlib, matplotlib.figure, numpy, pandas, requests, scipy.cluster, scipy.optimize, threadpoolctl
from matplotlib.font_manager import fontManager

def state():
    loggers = logging.getLogger(), logging.getLogger("riskbrief")
    return {
        "logging": [(each.level, each.propagate, list(each.handlers)) for each in loggers],
        "signals": [signal.getsignal(each) for each in signal.valid_signals()],
        "gc": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "environment": (dict(os.environ), os.getcwd(), locale.setlocale(locale.LC_ALL)),
        "matplotlib": (dict(dict.items(matplotlib.rcParams)), "matplotlib.pyplot" in sys.modules),
        "fonts": list(fontManager.ttflist),
        "numpy": (numpy.geterr(), numpy.get_printoptions()),
        "threads": [each["num_threads"] for each in threadpoolctl.threadpool_info()],
        "random": (random.getstate(), numpy.random.get_state()[1].tolist()),
        "warnings": list(warnings.filters),
        "python": (sys.excepthook, sys.getrecursionlimit(), threading.active_count()),
    }

started = []
sys.addaudithook(lambda event, _: event in ("os.fork", "subprocess.Popen", "socket.connect") and started.append(event))
matplotlib.rcParams["font.size"] = 17
numpy.seterr(all="raise")
before = state()
import riskbrief
report = riskbrief.analyse(pandas.read_csv("closes.csv", index_col=0, parse_dates=True))
report.table("forecasts"), report.figure("recent-days"), report._repr_html_(), report.write("results.json")
print([name for name, now in state().items() if now != before[name]], started, report.headline)
"""


def run(*arguments, cwd=None, **environment):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=environment, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_import_and_the_command_line_load_no_numerical_library():
    script = "import sys, riskbrief.report.cli; dir(riskbrief); print({'numpy', 'pandas'} & sys.modules.keys())"
    assert run("-c", script) == "set()\n"


def test_a_script_changes_no_global_state_and_starts_no_process(tmp_path, report):
    write_csv(tmp_path / "closes.csv", invented_prices(330))
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = {"RISKBRIEF_CORES": "2", "OPENBLAS_NUM_THREADS": "2", "RISKBRIEF_CACHE": str(tmp_path / "cold")}
    assert run("script.py", cwd=tmp_path, **environment) == f"[] [] {report.headline}\n"


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    skip_quarto(monkeypatch, charts=False)
    prices, book = invented_prices(330, last=date(2026, 11, 13)), factor_closes(3, 330)
    write_csv(Path("closes.csv"), prices, "Close")
    write_wide(Path("prices.csv"), {"SPY": book["S0"], "IEF": book["S1"]}, prices.dates)
    write_wide(Path("rates.csv"), {"USDCHF": book["S2"] / 100}, prices.dates)
    write_columns(Path("vendor.csv"), vendor_columns())
    for day in ("2026-11-12", "2026-11-13"):
        succeed("build", "--prices", "closes.csv", "--series", "SP500", "--as-of", day, "--formats", "json")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
        exec(example, names)
    assert names["report"].headline == names["latest"].headline != names["earlier"].headline
    assert set(names["book"].table("positions")["instrument"]) == {"SPY", "IEF"}
    assert Path("var.png").exists()
    assert Path("risk.pdf").exists()
