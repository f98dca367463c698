"""The settings that shape an edition. They are stored with it; those of mail and sources are not.

Every later release must read what was stored. So unknown names are passed over here, a new setting needs a default that
keeps the old behaviour, and a limit may be tightened only in `report.config.schema`.
"""

import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from riskbrief.analysis.stress_settings import USUAL_WARNING, Limit, Scenario, WarningLevel

Line = Annotated[str, Meta(max_length=200)]
CostRatio = Annotated[float, Meta(gt=0, le=1000)]
Share = Annotated[float, Meta(ge=0.05, le=0.9)]
Money = Annotated[float, Meta(gt=0, le=1e15)]

POOLED_NETWORK = "quantile_net"


class ReportSettings(Struct, frozen=True, kw_only=True):
    title: Annotated[Line, Meta(min_length=1, description="Title of the report")] = "Daily market risk"
    organisation: Annotated[Line, Meta(description="Shown above the title and at the foot of each page")] = ""
    position: Annotated[
        Annotated[float, Meta(ge=-1e15, le=1e15)] | None,
        Meta(description="Value of the position, to show losses in money; negative for a short", examples=[10_000_000]),
    ] = None
    limit: Annotated[
        Money | None, Meta(description="Limit on the one-day 99% VaR of the position, in money", examples=[400_000])
    ] = None
    limit_warning: Annotated[WarningLevel, Meta(description="The share of that limit from which page one warns")] = (
        USUAL_WARNING
    )
    currency: Annotated[str, Meta(max_length=12, description="Written before sums of money, such as USD")] = ""
    accent: Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z", description="Colour of headings and rules")] = "#12355b"
    disclaimer: Annotated[str, Meta(max_length=2000, description="Printed at the end of the report")] = ""
    paper: Annotated[Literal["a4", "letter"], Meta(description="Page size of the PDF")] = "a4"
    chapters: Annotated[
        tuple[str, ...] | None, Meta(description="Chapters to print after page one, in this order; all by default")
    ] = None

    @property
    def is_short(self) -> bool:
        """Whether a single series is held short, so that a rise of its price is a loss."""
        return self.position is not None and self.position < 0


class StudySettings(Struct, frozen=True, kw_only=True):
    loss_threshold: Annotated[
        float, Meta(gt=-0.5, le=-0.0001, description="A log return below this is a large loss; -0.01 is -1%")
    ] = -0.01
    cost_ratio: Annotated[CostRatio, Meta(description="Cost of a missed large loss, in false alarms")] = 10.0
    cost_ratios: Annotated[
        tuple[CostRatio, ...], Meta(min_length=1, max_length=6, description="Other ratios to compare it with")
    ] = (5.0, 10.0, 20.0)
    split: Annotated[
        tuple[Share, Share], Meta(description="Shares of the rows at which training and validation end")
    ] = (0.6, 0.8)
    neighbours: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=1000)], ...],
        Meta(min_length=1, max_length=8, description="Values of k for the nearest-neighbour models"),
    ] = (1, 5, 25, 100, 400)
    seed: Annotated[int, Meta(ge=0, lt=2**32, description="Seed of every bootstrap, simulation and network")] = 0

    def __post_init__(self) -> None:
        if self.split[0] >= self.split[1]:
            raise ValueError("split must rise: training ends before validation does")
        if len(set(self.neighbours)) < len(self.neighbours):
            raise ValueError("neighbours lists a value twice")


class ForecastSettings(Struct, frozen=True, kw_only=True):
    model: Annotated[Line, Meta(description="The model on page one, by its name in tables/forecasts.csv")] = (
        POOLED_NETWORK
    )
    ranges: Annotated[bool, Meta(description="Whether to use the open, high and low of a file that has them")] = True


class DoubtSettings(Struct, frozen=True, kw_only=True):
    """How the user has settled doubts about one series' prices, by date."""

    splits: Annotated[
        dict[datetime.date, Annotated[float, Meta(ge=1e-6, le=1e6)]],
        Meta(
            description="Splits to apply: the first day at the new price, and the new shares for each old one",
            examples=[{"2025-07-25": 1.5}],
        ),
    ] = {}
    leave_out: Annotated[
        tuple[datetime.date, ...], Meta(description="Days whose close is wrong and left out", examples=[["2025-03-07"]])
    ] = ()
    real: Annotated[
        tuple[datetime.date, ...],
        Meta(description="Days whose doubtful move, hole or flat run is real", examples=[["2015-01-15"]]),
    ] = ()

    def __post_init__(self) -> None:
        if both := set(self.leave_out) & set(self.real):
            raise ValueError(f"{min(both)} is both left out and real")


class Settings(Struct, frozen=True, kw_only=True):
    report: ReportSettings = ReportSettings()
    study: StudySettings = StudySettings()
    doubts: DoubtSettings = DoubtSettings()
    stress: tuple[Scenario, ...] = ()
    limit: tuple[Limit, ...] = ()
    forecast: ForecastSettings = ForecastSettings()
