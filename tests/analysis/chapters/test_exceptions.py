import numpy as np
import pytest
from msgspec.structs import replace

from tests.support.scored import issued_on, scored_context, with_losses


def chapter_with(days, on):
    return scored_context(realized=with_losses(days, on)).chapter("exceptions")


@pytest.mark.parametrize(("count", "zone"), [(0, "green"), (4, "green"), (5, "amber"), (10, "red")])
def test_the_last_250_days_alone_set_the_zone(count, zone):
    chapter = chapter_with(300, [*range(0, 50, 7), *range(50, 50 + 20 * count, 20)])
    assert chapter.findings["zone"] == zone
    expected = {"recent_days": 250, "recent_exceptions": count, "expected_exceptions": 2.5, "amber_from": 5}
    expected |= {"red_from": 10, "exceptions": 8 + count, "oldest_exception_leaves_in": 1 if count else None}
    assert {name: chapter.values[name] for name in expected} == expected
    assert (
        sum(chapter.tables["exceptions"]["counted"]) == chapter.tables["rolling_exceptions"]["exceptions"][-1] == count
    )


def test_an_exception_is_dated_by_its_loss_and_judged_by_the_evening_before():
    context = scored_context(realized=with_losses(100, [99]))
    (row,) = context.chapter("exceptions").tables["exceptions"].rows
    var = context.forecasts.models["headline"].numbers["var_99"][-2]
    assert row["date"] == context.inputs.prices.dates[-1].isoformat()
    assert (row["realized"], row["var_99"], row["excess"]) == pytest.approx((-0.08, var, 0.08 - var))


def test_the_rolling_count_steps_on_the_day_of_an_exception():
    chapter = chapter_with(400, [300])
    counts = chapter.tables["rolling_exceptions"]
    assert counts["exceptions"] == [0, 1, 1]
    assert counts["date"][1] == chapter.tables["exceptions"]["date"][0]


@pytest.mark.parametrize(
    ("on", "findings"),
    [
        (range(50, 600, 100), {"coverage": "not rejected", "independence": "not rejected", "monitor": "quiet"}),
        ([], {"coverage": "too few exceptions", "shortfall": "not rejected", "monitor": "quiet"}),
        (range(5, 600, 12), {"coverage": "too many exceptions", "shortfall": "understated", "monitor": "alert"}),
        (range(100, 106), {"coverage": "not rejected", "independence": "rejected"}),
    ],
)
def test_findings_follow_the_exceptions(on, findings):
    assert findings.items() <= chapter_with(600, on).findings.items()


def test_trouble_before_last_year_raises_no_alert_but_stays_in_the_whole_history():
    chapter = chapter_with(900, range(0, 200, 5))
    assert (chapter.findings["monitor"], chapter.values["monitor_start"]) == ("quiet", "2023-01-02")
    assert chapter.tables["backtests"].row(model="headline", span="whole", test="e_process")["rejected"]


@pytest.mark.parametrize("on", [[], [0]])
def test_one_scored_day_gives_no_zone(on):
    chapter = chapter_with(1, on)
    assert "this history gives 1" in chapter.missing
    assert chapter.findings == {"zone": "none", "monitor": "quiet"}
    assert chapter.values["recent_days"] == 1


@pytest.mark.parametrize(
    ("loss", "scale", "corrected", "exception"),
    [
        (-0.08, 10, False, False),  # the issued VaR covered it
        (-0.08, 10, True, True),  # but only thanks to a wrong close
        (-0.003, 0.1, False, True),  # the recomputed one would have covered it
        (-0.003, 0.1, True, True),
    ],
)
def test_every_count_of_exceptions_follows_the_issued_forecast(loss, scale, corrected, exception):
    realized = with_losses(100, [99], loss)
    (entry,) = issued_on(scored_context(realized=realized), [99], scale)
    context = scored_context(realized=realized, issued=(replace(entry, data_corrected=corrected),))
    counts = [
        context.chapter("exceptions").values["recent_exceptions"],
        context.chapter("exceptions").tables["exception_counts"].row(measure="var_99")["exceptions"],
        context.chapter("league").tables["backtest_summary"].row(model="headline")["recent_exceptions"],
        sum(context.chapter("recent_days").tables["recent_days"]["exception"]),
        context.chapter("worst_days").values["worst_scored_days_exceeded"],
    ]
    assert counts == [exception] * 5


def test_99_days_are_tested_without_a_rolling_count():
    chapter = scored_context(99).chapter("exceptions")
    assert chapter.missing is None
    assert "rolling_exceptions" not in chapter.tables
    assert np.unique(chapter.tables["backtests"]["days"]).tolist() == [99]
