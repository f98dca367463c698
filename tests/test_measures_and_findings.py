"""A measure is one line besides its words, and a finding's words can change without its code."""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import get_args, get_type_hints

from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.report.document.jinja import environment

ROOT = Path(__file__).parents[1]
BUILD = """
from tests.support.documents import results_of, text_of
from tests.support.markets import inputs_of, invented_prices

results = results_of(inputs_of(invented_prices(1100)))
tables = {name: table for chapter in results.chapters.values() for name, table in chapter.tables.items()}
assert results.chapters["summary"].values["var_90"] < results.chapters["summary"].values["var_95"]
assert "var_90" in tables["forecasts"].columns
assert all("var_90" in tables[name]["measure"] for name in ("backtests", "level_scores", "exception_counts"))
assert "| 90% VaR | Exceptions (expected) |" in text_of(results)
"""


def add_line(path, after, line):
    text = path.read_text()
    end = text.index("\n", text.index(after)) + 1
    path.write_text(text[:end] + line + "\n" + text[end:])


def test_a_90_per_cent_var_takes_one_line_and_its_wording(tmp_path):
    for folder in ("analysis", "report", "templates", "riskbrief", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True)
    shutil.copy(ROOT / "tests/__init__.py", tmp_path / "tests")
    add_line(tmp_path / "analysis/measures.py", 'Measure("var_95"', '    Measure("var_90", "var", 0.1),')
    add_line(tmp_path / "templates/_measures.j2", '"var_95":', '    "var_90": ["90% VaR", "VaR 90%"],')
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", BUILD], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def codes_in(hint):
    return {hint} if isinstance(hint, str) else {code for part in get_args(hint) for code in codes_in(part)}


def test_every_code_of_a_finding_has_its_words():
    chapters = {f"chapters.{layout.files_of(name)}" for layout in LAYOUTS.values() for name in layout.chapters}
    modules = [import_module(f"riskbrief.analysis.{name}") for name in (*chapters, "study.findings")]
    hints = [hint for each in modules if hasattr(each, "Findings") for hint in get_type_hints(each.Findings).values()]
    codes = {code for hint in hints for code in codes_in(hint)}
    assert "too many exceptions" in codes
    assert codes - environment("text").get_template("_findings.j2").module.verdicts.keys() == set()
