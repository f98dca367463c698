"""Cut the rows, in date order, into training, validation and test days."""

from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.bootstrap import BLOCK_DAYS
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.results import Table
from riskbrief.analysis.study.rows import INPUTS, Rows
from riskbrief.analysis.tables import table, table_of_rows

FEWEST_DAYS = 2 * BLOCK_DAYS


@dataclass(frozen=True)
class Split:
    train: slice
    validation: slice
    test: slice

    @property
    def parts(self) -> dict[str, slice]:
        return {"train": self.train, "validation": self.validation, "test": self.test}

    @property
    def names(self) -> list[str]:
        """The part that each row belongs to."""
        return [name for name, part in self.parts.items() for _ in range(part.start, part.stop)]


def split_of(rows: Rows, shares: tuple[float, float]) -> Split:
    """Refuses a part that is too short to resample, or that lacks either kind of day."""
    count = len(rows.labels)
    first, second = (int(share * count) for share in shares)
    split = Split(slice(0, first), slice(first, second), slice(second, count))
    for name, part in split.parts.items():
        if (days := part.stop - part.start) < FEWEST_DAYS:
            raise InputError(
                f"too little history: the study's {name} split has {days} of {count} rows and needs {FEWEST_DAYS}; "
                "use a longer window or change study.split"
            )
    for name, part in split.parts.items():
        if len(np.unique(rows.labels[part])) < 2:
            lack = "only large losses" if rows.labels[part.start] else "no large losses"
            raise InputError(
                f"the study's {name} split ({rows.dates[part][0]} to {rows.dates[part][-1]}) has {lack}; "
                "set study.loss_threshold to suit this series, or use a longer window"
            )
    return split


def dataset(rows: Rows, split: Split) -> Table:
    columns = {"date": rows.dates, "target_date": rows.target_dates, "split": split.names}
    outcome = {"next_return": rows.next_returns, "large_loss": rows.labels.astype(int)}
    return table(columns | dict(zip(INPUTS, rows.inputs.T, strict=True)) | outcome, key="date")


def split_summary(rows: Rows, split: Split) -> Table:
    summary = [
        {
            "split": name,
            "from": rows.dates[part][0],
            "to": rows.dates[part][-1],
            "days": part.stop - part.start,
            "events": rows.labels[part].sum(),
            "rate": rows.labels[part].mean(),
        }
        for name, part in split.parts.items()
    ]
    return table_of_rows(summary, key="split")
