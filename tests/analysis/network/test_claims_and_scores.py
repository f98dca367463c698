import numpy as np
import pytest
from sklearn.metrics import mean_pinball_loss

from riskbrief.analysis.network import claims
from riskbrief.analysis.network.rows import examples_of
from riskbrief.analysis.network.scoring import Sample
from riskbrief.analysis.network.study import PUBLISHED_RETURNS, pooled_answers, questions_on
from riskbrief.analysis.volatility.curves import LEVELS, LOG_ODDS, position

RETURNS = np.random.default_rng(0).standard_normal(400) / 100
LAGS = examples_of(RETURNS)[0].lags


@pytest.mark.parametrize(
    ("scales", "power", "shares"),
    [((1, 2, 3), 1, [1, 1, 1]), ((1, 2, 3), -1, [1, 0, 1]), ((1, 3, 2), 1, [1, 1, 0]), ((-1, 2, 3), -1, [0, 1, 1])],
)
def test_each_claim_fails_for_the_network_that_breaks_it(scales, power, shares):
    curves = (LAGS**2).sum(axis=1, keepdims=True) ** power * LOG_ODDS
    measured = claims.measure(np.array([scale * curves for scale in scales]), LAGS)
    assert measured.shares == dict(zip(["levels", "shaky", "horizon"], shares, strict=True))
    assert measured.held == sum(shares)


def test_verdicts_change_at_their_stated_shares():
    verdicts = [claims.verdict(share) for share in (0.95, 0.94, 0.75, 0.74)]
    assert verdicts == ["holds", "mostly holds", "mostly holds", "does not hold"]


def test_the_published_returns_are_asked_with_the_latest_first():
    asked = questions_on(np.append(RETURNS, PUBLISHED_RETURNS[::-1]), np.array([404]))
    answers = pooled_answers(asked, asked, np.append(RETURNS, np.zeros(5)))
    np.testing.assert_array_equal(answers.published, answers.latest[0])


def test_the_pooled_network_passes_over_missing_returns():
    with_holes = np.insert(RETURNS, [100, 300], np.nan)
    found, expected = questions_on(with_holes, np.array([250, 401])), questions_on(RETURNS, np.array([249, 399]))
    np.testing.assert_array_equal(found.curves().values, expected.curves().values)


def test_skill_agrees_with_scikit_learn_and_crossing_curves_are_scored_unsorted():
    fixed = np.quantile(RETURNS, LEVELS)
    curves = np.tile(1.2 * fixed, (400, 1))
    curves[:100] = curves[:100, ::-1]
    scores = Sample(RETURNS, np.arange(400), fixed, {"model": curves}).scores("model")
    column = position(0.05)
    loss, benchmark = (mean_pinball_loss(RETURNS, q, alpha=0.05) for q in (curves[:, column], [fixed[column]] * 400))
    assert scores["skill_5"] == pytest.approx(1 - loss / benchmark)
    assert scores["hit_rate_5"] == (curves[:, column] > RETURNS).mean()
    assert scores["crossing_share"] == 0.25


def test_copies_of_an_asset_add_no_evidence():
    def p_value(copies):
        fixed = np.tile(np.quantile(RETURNS, LEVELS), (400 * copies, 1))
        sample = Sample(
            np.tile(RETURNS, copies), np.tile(np.arange(400), copies), fixed, {"a": fixed, "b": 1.1 * fixed}
        )
        return sample.compare("a", "b").p_value

    assert p_value(10) == pytest.approx(p_value(1))
