from datetime import date, timedelta

import pytest
from msgspec.structs import replace

from tests.support.scored import issued_on, scored_context, with_losses

REALIZED = with_losses(100, [92])
PLAIN = scored_context(realized=REALIZED)


def chapter_with(issued, **fields):
    return scored_context(realized=REALIZED, issued=issued, **fields).chapter("issued")


def test_a_first_edition_has_no_record_and_no_gaps():
    for backfilled in (False, True):
        chapter = chapter_with((), backfilled=backfilled)
        assert (chapter.findings, chapter.values["missed_days"]) == ({"record": "none issued yet"}, 0)


def test_an_unbroken_record_equals_the_recomputed_one():
    chapter = chapter_with(issued_on(PLAIN, range(90, 100)))
    issued, recomputed = chapter.tables["issued_scores"].rows
    assert issued | {"record": "recomputed"} == recomputed
    assert (chapter.findings["recomputed"], chapter.values["missed_days"]) == ("the same", 0)
    assert chapter.tables["issued_forecasts"]["exceptions_so_far"] == [0, 0] + [1] * 8


def test_what_was_printed_is_scored_and_not_what_is_recomputed():
    chapter = chapter_with(issued_on(PLAIN, [91]) + issued_on(PLAIN, [92], scale=5))
    assert chapter.tables["issued_exceptions"].where(measure="var_99")["exceptions"] == [0, 1]
    assert (chapter.findings["recomputed"], chapter.values["differing_days"]) == ("differs", 1)
    assert chapter.values["largest_difference"] == pytest.approx(4 * issued_on(PLAIN, [92])[0].var_99)


def test_each_chance_is_scored_against_the_threshold_that_it_was_made_for():
    (entry,) = issued_on(PLAIN, [92])  # before a loss of 8%
    scores = chapter_with((replace(entry, loss_threshold=-0.1),)).tables["issued_scores"]
    assert scores["brier"] == pytest.approx([entry.p_loss**2, (1 - entry.p_loss) ** 2])


def test_a_target_day_that_turned_out_a_holiday_is_scored_on_the_next_close():
    (entry,) = issued_on(PLAIN, [95])
    assert entry.date.weekday() == 4
    (row,) = chapter_with((replace(entry, target_date=entry.date + timedelta(1)),)).tables["issued_forecasts"].rows
    assert row["scored_on"] == entry.target_date.isoformat()


def test_entries_without_an_outcome_in_the_window_are_not_scored():
    (today,) = issued_on(PLAIN, [100])
    for entry in (today, replace(today, date=date(2001, 1, 2))):
        assert chapter_with((entry,)).findings == {"record": "none scored yet"}


def test_an_entry_before_the_walk_forward_is_scored_but_not_compared():
    (entry,) = issued_on(PLAIN, [99])
    early = replace(entry, date=PLAIN.inputs.prices.dates[0])
    alone, both = chapter_with((early,)), chapter_with((entry, early))
    assert alone.findings["recomputed"] == "not compared"
    assert alone.tables["issued_forecasts"]["realized"] == pytest.approx(PLAIN.market.returns[:1])
    assert both.tables["issued_scores"]["days"] == [2, 1, 1]


@pytest.mark.parametrize(("backfilled", "runs"), [(False, [1, 3]), (True, [2, 3])])
def test_days_without_a_report_come_in_runs_and_a_backfill_is_no_report(backfilled, runs):
    gaps = chapter_with(issued_on(PLAIN, [92, 96, 97, 98]), backfilled=backfilled).tables["days_without_report"]
    assert gaps["days"] == runs
    assert [gaps["first"][1], gaps["last"][1]] == [str(day) for day in PLAIN.forecasts.dates[[93, 95]]]
