import numpy as np
import pytest

from tests.support.scored import scored_context, with_losses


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
    var = context.forecasts.models["headline"].var["var_99"][-2]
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


@pytest.mark.parametrize(("on", "zone"), [([], "green"), ([0], "amber")])
def test_one_scored_day_still_gives_page_one_its_status(on, zone):
    chapter = chapter_with(1, on)
    assert "this history gives 1" in chapter.missing
    assert chapter.findings == {"zone": zone, "monitor": "quiet"}
    assert chapter.values["recent_days"] == 1


def test_99_days_are_tested_without_a_rolling_count():
    chapter = scored_context(99).chapter("exceptions")
    assert chapter.missing is None
    assert "rolling_exceptions" not in chapter.tables
    assert np.unique(chapter.tables["backtests"]["days"]).tolist() == [99]
