import pytest

from tests.support.scored import UNSCORED, scored_context, with_losses


def test_each_model_is_quoted_from_the_evening_before():
    context = scored_context(realized=with_losses(100, [0], loss=-0.2))
    chapter, day = context.chapter("worst_days"), context.inputs.prices.dates[UNSCORED + 1].isoformat()
    assert chapter.findings["worst_day"] == "beyond the VaR"
    assert chapter.tables["worst_days"]["date"][0] == chapter.values["first_scored"] == day
    for name, forecast in context.forecasts.models.items():
        row = chapter.tables["evening_before"].row(date=day, model=name)
        assert (row["var_99"], row["exceeded"]) == (pytest.approx(forecast.numbers["var_99"][0]), True)
    assert chapter.tables["worst_days"]["var_99"][0] == chapter.tables["evening_before"]["var_99"][0]


def test_days_before_the_walk_forward_have_no_forecast():
    chapter = scored_context(realized=with_losses(100, [])).chapter("worst_days")
    assert chapter.findings["worst_day"] == "before the forecasts"
    assert chapter.tables["worst_days"]["var_99"] == [None] * chapter.values["worst_days_without_forecast"]
    assert set(chapter.tables["drawdowns"]["exceptions"]) == {None}
    assert "evening_before" not in chapter.tables


def test_a_drawdown_counts_the_exceptions_from_its_peak_to_its_trough():
    context = scored_context(realized=with_losses(400, [300, 303, 309]))
    fall = context.chapter("worst_days").tables["drawdowns"].rows[0]
    assert (fall["days_down"], fall["exceptions"], fall["recovery"]) == (10, 3, None)
    assert fall["peak"] == str(context.forecasts.dates[300])
    assert fall["var_99_at_peak"] == pytest.approx(context.forecasts.models["headline"].numbers["var_99"][300])
