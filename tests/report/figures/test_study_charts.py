import pytest

from riskbrief.report.document.compose import compose
from riskbrief.report.document.model import Chart
from riskbrief.report.figures import study
from riskbrief.report.figures.export import draw_chapter
from tests.support.documents import results_of
from tests.support.markets import inputs_of, invented_prices
from tests.support.study import invented_study, prices_from, unfitted_study

CASES = {
    "a study": invented_study,
    "a study without a regression": unfitted_study,
    "returns": lambda: results_of(inputs_of(invented_prices(400)), "returns"),
    "returns of one size": lambda: results_of(inputs_of(prices_from([0.01, -0.01] * 200)), "returns"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_charts_drawn_are_those_that_the_text_places(case):
    results = CASES[case]()
    (chapter,) = results.chapters
    assert set(draw_chapter(results, chapter)) == {each.name for each in compose(results).parts if type(each) is Chart}


def test_every_test_skill_is_drawn_or_named_as_off_the_scale():
    skills = invented_study().chapters["study"].tables["09_test_scores"]["skill"]
    axes = study.scores_on_test(invented_study()).axes[0]
    (dots,) = (line for line in axes.lines if line.get_marker() == "o")
    assert list(dots.get_xdata()) == [skill for skill in skills if skill >= study.LOWEST_SKILL]
    assert sum("off the scale" in text.get_text() for text in axes.texts) == len(skills) - len(dots.get_xdata()) > 0
