"""The brief keeps to its length on a crowded day: a crash, many breached limits and many scenarios."""

import subprocess
from pathlib import Path

import pytest

from tests.support.books import factor_closes, write_wide
from tests.support.commands import succeed
from tests.support.markets import weekdays

NAME = "A long name such as a committee would choose, number"
LIMITS = "".join(f'[[limit]]\nname = "{NAME} {n}"\nmeasure = "var_99"\nmoney = {1000 + n}\n' for n in range(12))
GROUPS = "".join(f"S{n},{(-1) ** (n % 5 == 0) * 1e6 * (n + 1)},Group {n % 14}\n" for n in range(40))


@pytest.mark.parametrize(
    ("source", "settings", "shock", "most"),
    [
        (["--column", "S0"], "[report]\nposition = 1e9\n", "shocks = { X = -0.1 }", 2),
        (["--holdings", "holdings.csv", "--currency", "USD"], "", "groups = { 'Group 1' = -0.1 }", 4),
    ],
)
def test_the_brief_keeps_to_its_pages(here, source, settings, shock, most):
    closes = factor_closes(40, 600)
    for each in closes.values():
        each[-1] *= 0.88
    write_wide(Path("prices.csv"), closes)
    Path("holdings.csv").write_text("instrument,value,group\n" + GROUPS)
    scenarios = "".join(f'[[stress]]\nname = "{NAME} {n}"\n{shock}\n' for n in range(12))
    Path("riskbrief.toml").write_text(settings + LIMITS + scenarios)
    for day, formats in zip(weekdays(600)[-2:], ("json", "brief"), strict=True):
        succeed("build", "--prices", "prices.csv", *source, "--series", "X", "--as-of", day, "--formats", formats)
    pages = subprocess.check_output(["pdftotext", "editions/X/latest/brief.pdf", "-"], text=True).split("\f")[:-1]
    assert 1 < len(pages) <= most
    assert ("Why risk moved" in pages[0], "Reading this brief" in pages[-1]) == (True, True)
