from riskbrief.analysis.changes.flips import Flip, flips


def test_the_gravest_come_first_and_unknown_findings_before_routine_ones():
    names = ["summary.direction", "invented.verdict", "study.chosen_model", "exceptions.zone"]
    found = flips(dict.fromkeys(names, "a") | {"same.word": "a"}, dict.fromkeys(names, "b") | {"same.word": "a"})
    assert found == [Flip(name, "a", "b") for name in reversed(names)]


def test_findings_on_one_side_only_come_last():
    found = flips({"exceptions.zone": "red", "a.b": "x"}, {"c.d": "new", "a.b": "y"})
    assert found == [Flip("a.b", "x", "y"), Flip("exceptions.zone", "red", None), Flip("c.d", None, "new")]


def test_the_zone_is_told_once_where_page_one_repeats_it():
    old, new = (dict.fromkeys(["summary.traffic_light", "exceptions.zone"], zone) for zone in ("green", "amber"))
    assert flips(old, new) == [Flip("summary.traffic_light", "green", "amber")]
    assert len(flips(old | {"summary.traffic_light": "none"}, new)) == 2
