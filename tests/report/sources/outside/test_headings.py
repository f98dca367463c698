import pytest

from riskbrief.report.sources.outside.headings import forecast_heading, pnl_heading, units_in


@pytest.mark.parametrize(
    ("heading", "meaning"),
    [
        ("var_99", ("var", "99", "")),
        ("VaR99", ("var", "99", "")),
        ("VaR 97,5 %", ("var", "975", "")),
        ("var_97_5", ("var", "975", "")),
        ("VaR (0.995)", ("var", "995", "")),
        ("VaR 99.0%", ("var", "99", "")),
        ("99% 1-day Value at Risk (USD)", ("var", "99", "")),
        ("CVaR 97.5", ("es", "975", "")),
        ("Expected shortfall 97.5%", ("es", "975", "")),
        ("hs250_var_90", ("var", "90", "hs250")),
        ("ewma_94_var_99", ("var", "99", "ewma_94")),
        ("es_975_garch_t", ("es", "975", "garch_t")),
        ("var_99_2", ("var", "99", "2")),
        ("VendorVaR99", ("var", "99", "Vendor")),
        ("VaR", ("var", None, "")),
        ("VaR 1%", ("var", "99", "")),
        ("m1_es_0.025", ("es", "975", "m1")),
        ("var_01", ("var", None, "")),
        ("var_99_10d", None),
        ("10-day VaR 99%", None),
        ("var_99_limit", None),
        ("VaR breach", None),
        ("variance", None),
        ("fees", None),
    ],
)
def test_a_heading_gives_the_measure_and_the_model(heading, meaning):
    assert forecast_heading(heading) == meaning


@pytest.mark.parametrize("heading", ["pnl", "P&L", "Clean PnL (USD)", "P/L", "profit_and_loss", "realized"])
def test_the_profit_and_loss_is_told_from_its_neighbours(heading):
    assert pnl_heading(["YTD P&L", "p_loss", "var_99", "Plan", heading], None) == heading


@pytest.mark.parametrize(
    ("heading", "units"),
    [("VaR 99%", set()), ("VaR 1%", set()), ("VaR 99% (%)", {"%"}), ("P&L $m", {"usd", "m"}), ("VaR (000s)", {"000s"})],
)
def test_a_heading_states_units(heading, units):
    assert units_in(heading) == units
