import pytest

from riskbrief.report import formats


@pytest.mark.parametrize(
    ("value", "text"), [(0.012, "+1.2%"), (-0.012, "−1.2%"), (0.0004, "0.0%"), (-0.0004, "0.0%"), (10, "+1,000.0%")]
)
def test_a_sign_is_written_unless_the_number_rounds_to_zero(value, text):
    assert formats.percent(value, sign=True) == text


def test_small_counts_are_spelt_and_months_are_short():
    assert [formats.spelt(count) for count in (0, 9, 10)] == ["none", "nine", "10"]
    assert formats.month("2026-11-05") == "Nov 2026"
