"""The numbers of a validation, and the sentences that they choose."""

import numpy as np
import pytest
from scipy.stats import binom

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.outside.context import OWN
from tests.support.documents import altered, text_of
from tests.support.outside import context_for, times, validation, vendor_columns

PLAIN = vendor_columns(300)
DAYS, PNL, VAR = PLAIN.values()


def test_the_exceptions_are_those_of_a_plain_count_at_any_level():
    low = times(0.45, VAR)
    chapter = validation({"date": DAYS, "pnl": PNL, "var_90": low, "es_90": times(1.5, low)}).chapters["exceptions"]
    beyond = [str(day) for day, pnl, var in zip(DAYS, PNL, low, strict=True) if pnl < -var]
    assert chapter.tables["exceptions"]["date"] == beyond[::-1]
    counts = chapter.tables["exception_counts"].row(span="whole")
    assert counts["cumulative_probability"] == pytest.approx(binom.cdf(len(beyond), 300, 0.1))
    assert chapter.values["amber_from"] == binom.ppf(0.95, 250, 0.1)
    z2 = 1 + sum(pnl / (1.5 * var) for pnl, var in zip(PNL, low, strict=True) if pnl < -var) / 30
    assert chapter.tables["backtests"].row(span="whole", test="z2")["statistic"] == pytest.approx(z2)


def test_a_var_made_on_its_day_meets_the_next_and_never_a_later_one():
    early = vendor_columns(300, early=True)
    early["pnl"][10] = None
    record = context_for(early, timing="on").record
    kept = [row for row in range(1, 300) if row != 10]
    assert record.dates.tolist() == [DAYS[row] for row in kept]
    assert record.numbers["var_99"].tolist() == [VAR[row] for row in kept]
    assert record.realized.tolist() == [PNL[row] for row in kept]


def test_page_one_warns_of_a_var_that_knows_its_day_until_the_timing_is_given():
    early = vendor_columns(300, early=True)
    text = text_of(validation(early))
    assert "The 99% VaR seems to know its own day’s loss" in text
    assert "again with --timing on" in text
    for honest in (validation(early, timing="on"), validation(PLAIN)):
        assert "seems to know" not in text_of(honest)
        assert "no sign that the VaR knew" in text_of(honest)
    assert "The VaR of “b” rises on the very day" in text_of(validation(PLAIN | {"b_var_99": early["var_99"]}))


def test_the_own_model_sees_no_later_day_and_no_unit():
    def own(columns):
        table = validation(columns).chapters["league"].tables["own_forecasts"]
        return np.array(table["var_99"])

    columns = vendor_columns(560)
    usual = own(columns)
    shocked = own(columns | {"pnl": columns["pnl"][:400] + times(3, columns["pnl"][400:])})
    assert len(usual) == 260
    assert shocked[:101].tolist() == usual[:101].tolist()  # the forecast for the first changed day included
    assert shocked[101] != usual[101]
    small = own(columns | {name: times(1e-9, columns[name]) for name in ("pnl", "var_99")})
    assert small == pytest.approx(1e-9 * usual, rel=1e-4, abs=0)


def test_the_league_ranks_by_pinball_loss_and_the_own_model_joins_when_it_can():
    columns = vendor_columns(560)
    var, pnl = np.array(columns["var_99"]), np.array(columns["pnl"])
    results = validation(columns | {"high_var_99": times(2, var), "other_var_95": times(0.6, var)})
    league = results.chapters["league"]

    def loss(var):
        return np.where(pnl < -var, -0.99 * (pnl + var), 0.01 * (pnl + var)).mean()

    assert league.tables["standings"]["mean_gain"] == pytest.approx([0, 1 - loss(2 * var) / loss(var)])
    assert set(league.tables["standings_with_own"]["model"]) == {"supplied", "high", OWN}
    text = text_of(results)
    assert "The comparison leaves out “other”" in text
    for finding, words in [("lower loss", "scored better"), ("higher loss", "scored worse")]:
        assert words in text_of(altered(results, "league", findings={"own_against_file": finding}))
    assert "is behind the best" in text_of(validation(PLAIN | {"high_var_99": times(2.2, VAR)}, model="high"))
    assert "no other model to compare" in text_of(validation(vendor_columns(549)))


@pytest.mark.parametrize(
    ("changes", "concern", "words"),
    [
        ({"var_99": times(0.5, VAR)}, "zone", "in the red zone, and over all 300 days the tests find too many"),
        ({"var_99": times(3.5, VAR)}, "units", "Check that it is for one day"),
        ({"var_975": times(0.5, VAR), "es_975": times(0.55, VAR)}, "shortfall", "an ES that was too low"),
        ({"var_975": times(0.5, VAR), "es_975": VAR}, "shortfall", "one test rejects the 97.5% VaR and the 97.5% ES"),
        ({"var_99": [*VAR[:9], None, *VAR[10:]]}, "untested", "1 day in the file could not be tested"),
        ({"pnl": [x if n % 4 else 0 for n, x in enumerate(PNL)]}, "untested", "zero on 75 days"),
        (
            {name: x[:100] + x[120:] for name, x in PLAIN.items()},
            "untested",
            f"in the {(DAYS[120] - DAYS[99]).days} calendar days",
        ),
    ],
)
def test_page_one_says_what_needs_attention(changes, concern, words):
    results = validation(PLAIN | changes)
    assert concern in results.chapters["summary"].tables["attention"]["concern"]
    assert words in text_of(results)
    assert words not in text_of(validation(PLAIN))


def test_too_few_days_are_refused():
    with pytest.raises(InputError, match=r"only 69 days .* needs 70"):
        validation(vendor_columns(69))
