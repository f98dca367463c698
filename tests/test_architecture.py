"""The examples of docs/architecture.md, added to a copy of the source as that page says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLE = re.compile(r"(?<=\n\n)`([\w/]+\.[\w.]+)`(?:(?!```).)*```\w+\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LISTS = {
    "analysis/layouts.py": ("        today=", "best_days"),
    "analysis/models/__init__.py": ("MODELS = ", "rolling_normal"),
}
BUILD = """
from riskbrief.report.building.spreadsheet import table_files
from riskbrief.report.figures.export import draw_chapter
from tests.support.documents import results_of, text_of
from tests.support.markets import inputs_of, invented_prices

results = results_of(inputs_of(invented_prices(400)))
print(text_of(results), *draw_chapter(results, "best_days"), *table_files(results))
"""


def add_examples(tree):
    page = (ROOT / "docs/architecture.md").read_text()
    examples = dict(EXAMPLE.findall(page))
    assert len(examples) == len(re.findall(r"^```\w", page, re.MULTILINE))
    for path, text in examples.items():
        (tree / path).write_text(text)
    for path, (names, name) in LISTS.items():
        source = (tree / path).read_text()
        (tree / path).write_text(
            re.sub(rf"^({names}\([^)]*?),?\s*\)", rf'\1, "{name}")', source, count=1, flags=re.MULTILINE)
        )


def test_a_chapter_and_a_model_need_only_their_own_files_and_one_list(tmp_path):
    for package in ("analysis", "report", "templates", "tests/support"):
        shutil.copytree(ROOT / package, tmp_path / package)
    shutil.copytree(ROOT / "riskbrief", tmp_path / "riskbrief", symlinks=True)
    shutil.copy(ROOT / "tests/__init__.py", tmp_path / "tests")
    add_examples(tmp_path)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", BUILD], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    for expected in ("The best day gained", "best-days-chart", "tables/best_days.csv", "Rolling normal | A normal"):
        assert expected in run.stdout
