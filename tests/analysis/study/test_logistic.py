import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from riskbrief.analysis.bootstrap import block_counts
from riskbrief.analysis.study import logistic
from riskbrief.analysis.study.inference import inference
from riskbrief.analysis.study.logistic import NoFitError, fit_logistic, fit_many
from tests.support.markets import invented_prices
from tests.support.study import rows_from


def by_statsmodels(inputs, labels):
    return sm.Logit(labels, sm.add_constant(inputs)).fit(disp=False, tol=1e-12)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_fit_and_its_table_agree_with_statsmodels(seed):
    rows = rows_from(invented_prices(600, seed=seed))
    fit = fit_logistic(rows.inputs, rows.labels)
    theirs = by_statsmodels(fit.scale.standardise(rows.inputs), rows.labels)
    table = inference(fit, rows.inputs, rows.labels, seed).tables["05_inference_coefficients"]
    expected = {"coefficient": theirs.params, "se": theirs.bse, "p": theirs.pvalues, "low": theirs.conf_int()[:, 0]}
    for name, column in expected.items():
        np.testing.assert_allclose(table[name], column, rtol=1e-6)
    np.testing.assert_allclose(fit.probability(rows.inputs), theirs.predict(), rtol=1e-8)


def test_weighted_fits_agree_with_statsmodels_on_repeated_rows():
    rng = np.random.default_rng(0)
    inputs = rng.standard_t(3, (300, 4))
    labels = rng.random(300) < expit(inputs[:, 0] - 1)
    counts = block_counts(300, replications=200, seed=1)
    fits = fit_many(inputs, counts, counts * labels)
    for index in (0, 77, 199):
        theirs = by_statsmodels(inputs.repeat(counts[index], axis=0), labels.repeat(counts[index]))
        np.testing.assert_allclose(fits.coefficients[index], theirs.params, atol=1e-8)


def test_a_start_from_which_plain_newton_diverges_still_finds_the_maximum():
    rng = np.random.default_rng(0)
    inputs, labels = rng.normal(size=(200, 1)), rng.random(200) < 0.4
    fits = fit_many(inputs, np.ones((1, 200)), labels[None], start=np.array([5.0, 0]))
    np.testing.assert_allclose(fits.coefficients[0], by_statsmodels(inputs, labels).params, atol=1e-8)


def unfittable(kind):
    rng = np.random.default_rng(0)
    inputs, labels = rng.normal(size=(200, 3)), rng.random(200) < 0.3
    if kind == "complete":
        labels = inputs[:, 0] > inputs[:, 1]
    elif kind == "quasi-complete":
        inputs[:, 2] = labels & (np.arange(200) < 20)
    elif kind == "no events":
        labels[:] = False
    elif kind == "constant":
        inputs[:, 2] = 0.1 + 1e-17 * inputs[:, 2]
    else:
        inputs[:, 2] = inputs[:, 0] - 2 * inputs[:, 1]
    return inputs, labels


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("complete", logistic.SEPARATION),
        ("quasi-complete", logistic.SEPARATION),
        ("no events", logistic.SEPARATION),
        ("constant", logistic.COLLINEAR),
        ("repeated", logistic.COLLINEAR),
    ],
)
def test_rows_without_a_maximum_are_refused_by_name(kind, reason):
    with pytest.raises(NoFitError, match=reason):
        fit_logistic(*unfittable(kind))


def test_running_out_of_steps_is_no_fit(monkeypatch):
    monkeypatch.setattr(logistic, "MOST_STEPS", 2)
    rows = rows_from(invented_prices(300))
    with pytest.raises(NoFitError, match="did not converge"):
        fit_logistic(rows.inputs, rows.labels)


@pytest.mark.parametrize(("events", "verdict"), [([100, 200], "unknown"), ([50, 100, 140, 180, 220, 260], "none")])
def test_failed_refits_are_counted_and_too_many_give_no_verdict(events, verdict):
    inputs, labels = np.random.default_rng(5).normal(size=(300, 4)), np.isin(np.arange(300), events)
    chapter = inference(fit_logistic(inputs, labels), inputs, labels, 0)
    without_events = (block_counts(300, replications=500, seed=0) @ labels == 0).sum()
    assert chapter.values["failed_refits"] >= max(without_events, 1)
    assert chapter.findings["significant_inputs"] == verdict
    assert (None in chapter.tables["05_inference_coefficients"]["block_se"]) == (verdict == "unknown")
