"""A book that takes its actual profit and loss counts exceptions on both results."""

from pathlib import Path

import numpy as np
import pytest

from riskbrief.report.editions.edition import Edition
from tests.support.books import factor_closes, write_wide
from tests.support.commands import succeed
from tests.support.documents import text_of
from tests.support.markets import weekdays

CLOSES, DATES = factor_closes(1, 340), weekdays(340)
UNCHANGED = dict(zip(DATES[-60:], 1000 * np.diff(CLOSES["S0"])[-60:], strict=True))


def build(actual):
    """The holdings are known for the last 30 days."""
    write_wide(Path("prices.csv"), CLOSES)
    Path("holdings.csv").write_text(f"date,instrument,quantity\n{DATES[-31]},S0,1000\n{DATES[-1]},S0,1000\n")
    Path("pnl.csv").write_text("date,pnl\n" + "".join(f"{day},{pnl:.2f}\n" for day, pnl in actual.items()))
    Path("riskbrief.toml").write_text('book.actual_pnl = "pnl.csv"')
    succeed("build", "--holdings", "holdings.csv", "--prices", "prices.csv", "--series", "FUND", "--formats", "json")
    return Edition(Path("editions/FUND/latest").resolve())


def test_exceptions_are_counted_on_both_for_the_days_as_held_that_the_file_has(here):
    edition = build(UNCHANGED)
    counts = edition.results.chapters["exceptions"].values
    assert (counts["actual_days"], counts["actual_exceptions"]) == (30, counts["hypothetical_exceptions"])
    assert "actual" not in edition.manifest.concerns

    var = edition.results.chapters["exceptions"].tables["as_held"]["var_99"][-1]
    actual = UNCHANGED | {DATES[-1]: -var - 1, DATES[-50]: -10 * var}  # the earlier is before the holdings are known
    del actual[DATES[-3]]
    edition = build(actual)
    counts = edition.results.chapters["exceptions"].values
    assert (counts["actual_days"], counts["actual_days_missing"]) == (29, 1)
    assert counts["actual_exceptions"] == counts["hypothetical_exceptions"] + 1
    assert "actual" in edition.manifest.concerns
    assert "of 29 days, the latest on 28 Jun 2024." in text_of(edition.results)
    succeed("verify", edition.folder)


@pytest.mark.parametrize("factor", [-1, 0.001])
def test_the_other_sign_or_other_units_are_called_out(here, factor):
    edition = build({day: factor * pnl for day, pnl in UNCHANGED.items()})
    assert "check their sign, units and dates" in text_of(edition.results)
    assert "actual" in edition.manifest.concerns
