"""Somebody else's forecasts, checked and ready to test. Editions store these, so a new field needs a default."""

import datetime
from typing import Literal

from msgspec import Struct

Sign = Literal["positive", "negative"]
PnlSign = Literal["profit", "loss"]
Timing = Literal["for", "on"]


class DatedPnl(Struct, frozen=True):
    """Each day's profit, negative for a loss. Dates rise; a day that is listed without a figure has None."""

    dates: tuple[datetime.date, ...]
    values: tuple[float | None, ...]


class OutsideModel(Struct, frozen=True):
    """One model's VaR and ES, positive for losses and in the units of the profit and loss."""

    dates: tuple[datetime.date, ...]  # rising; the day that each row is for, or was made on, as `Outside.timing` says
    numbers: dict[str, tuple[float, ...]]  # by the name of a measure, such as var_99


class ColumnUse(Struct, frozen=True):
    """What was made of one column of the table."""

    heading: str
    role: Literal["date", "made_on", "pnl", "model", "forecast", "ignored"]
    model: str = ""  # of a forecast, unless a column names the model of each row
    measure: str = ""


class Unused(Struct, frozen=True):
    """A model, or one of its measures, that cannot be tested."""

    model: str
    reason: str


class Outside(Struct, frozen=True, kw_only=True):
    pnl: DatedPnl
    models: dict[str, OutsideModel]  # the first is the one on page one
    timing: Timing = "for"
    # The rest says how the table was read, and changes no number.
    var_sign: Sign = "positive"
    pnl_sign: PnlSign = "profit"
    var_scale: float = 1.0
    columns: tuple[ColumnUse, ...] = ()
    unused: tuple[Unused, ...] = ()
    idle_days: int = 0  # left out, because their profit and every forecast were zero or empty
