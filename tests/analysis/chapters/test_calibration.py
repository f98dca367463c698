import numpy as np
import pytest

from riskbrief.analysis.settings import Settings, StudySettings
from tests.support.scored import scored_context, with_losses


@pytest.mark.parametrize(("scale", "finding"), [(1, "not rejected"), (2, "rejected"), (0.5, "rejected")])
def test_only_a_wrong_probability_is_rejected(scale, finding):
    assert scored_context(scales={"headline": scale}).chapter("calibration").findings["calibration"] == finding


@pytest.mark.parametrize(("ratio", "finding"), [(10, "lower loss"), (0.1, "the same alarms")])
def test_alarms_are_compared_at_the_chosen_cost_ratio(ratio, finding):
    context = scored_context(3000, settings=Settings(study=StudySettings(cost_ratio=ratio)))
    assert context.chapter("calibration").findings["alarms_against_base_rate"] == finding


def test_the_tables_agree_with_each_other_and_with_the_league():
    context = scored_context()
    chapter = context.chapter("calibration")
    curve, murphy = chapter.tables["reliability_curve"], chapter.tables["murphy"].where(model="headline")
    assert np.dot(curve["days"], curve["observed"]) == pytest.approx(chapter.values["large_losses"])
    assert murphy.row(cost_ratio=10)["cost_per_100_days"] == chapter.values["headline_cost_per_100_days"]
    assert (
        chapter.tables["brier_decomposition"]["brier"][:-1] == context.chapter("league").tables["brier_skill"]["brier"]
    )


@pytest.mark.parametrize(
    ("days", "on", "reason"),
    [
        (1, [], "this history gives 1"),
        (300, [], "0 of the 300"),
        (300, [4], "1 of the"),
        (99, range(99), "99 of the 99"),
    ],
)
def test_too_few_days_or_outcomes_are_named(days, on, reason):
    assert reason in scored_context(realized=with_losses(days, on)).chapter("calibration").missing
