from riskbrief.analysis.changes.flips import Flip, flips


def test_the_gravest_come_first_and_unknown_findings_before_routine_ones():
    names = ["summary.direction", "invented.verdict", "study.chosen_model", "summary.limit"]
    found = flips(dict.fromkeys(names, "a") | {"same.word": "a"}, dict.fromkeys(names, "b") | {"same.word": "a"})
    assert found == [Flip(name, "a", "b") for name in reversed(names)]


def test_findings_on_one_side_only_come_last():
    found = flips({"summary.limit": "red", "a.b": "x"}, {"c.d": "new", "a.b": "y"})
    assert found == [Flip("a.b", "x", "y"), Flip("summary.limit", "red", None), Flip("c.d", None, "new")]


def test_the_zone_is_told_once_where_page_one_repeats_it():
    old, new = (dict.fromkeys(["summary.traffic_light", "exceptions.zone"], zone) for zone in ("green", "amber"))
    assert flips(old, new) == [Flip("summary.traffic_light", "green", "amber")]


def test_what_another_release_added_dropped_or_named_otherwise_is_no_flip():
    old = {"issued.zone": "green", "summary.last_day": "beyond the 95% VaR", "summary.limit": "within"}
    new = {"data_checks.doubt": "none", "summary.last_day": "beyond a lower VaR", "summary.limit": "breached"}
    assert flips(old, new, same_code=False) == [Flip("summary.limit", "within", "breached")]
