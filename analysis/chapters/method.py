"""The constants that the appendix on method quotes."""

import numpy as np

from analysis.context import Context
from analysis.models.headline import HORIZON
from analysis.models.protocol import FIT_DAYS
from analysis.results import Chapter
from analysis.tables import chapter

# The headline model was designed on data from before this year.
DESIGNED_BEFORE = 2016


def compute(context: Context) -> Chapter:
    scored = context.forecasts.target_dates[:-1]
    return chapter(
        values={
            "fit_days": FIT_DAYS,
            "horizon": HORIZON,
            "scored_days": len(scored),
            "designed_before": DESIGNED_BEFORE,
            "scored_days_in_design_years": (scored < np.datetime64(f"{DESIGNED_BEFORE}-01-01")).sum(),
        }
    )
