"""What a user can say about a table of forecasts where the table itself leaves it open."""

from typing import Annotated

from msgspec import Meta, Struct

from riskbrief.analysis.outside_inputs import PnlSign, Sign, Timing

LOWEST_LEVEL, HIGHEST_LEVEL = 90.0, 99.99


class BacktestOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    timing: Timing | None = None  # whether a row's VaR was made for that row's day, or on it
    level: Annotated[float, Meta(ge=LOWEST_LEVEL, le=HIGHEST_LEVEL)] | None = None  # in per cent, if no heading says
    var_sign: Sign | None = None  # of a VaR or ES that is a loss
    var_scale: Annotated[float, Meta(ge=1e-15, le=1e15)] | None = None  # takes VaR and ES to the units of the P&L
    var_column: str | None = None  # the only VaR to test, under any heading
    pnl_column: str | None = None
    pnl_sign: PnlSign | None = None  # what a positive number is
    model: str | None = None  # the one for page one; the first by default
