"""The models and constants that the appendix on method quotes."""

import numpy as np

from riskbrief.analysis.context import Context
from riskbrief.analysis.fits import FIT_DAYS
from riskbrief.analysis.pooled.predict import LAST_TRAINING_DAY
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.tables import chapter, table
from riskbrief.analysis.walk_forward import model_named

# The quantile network was trained, and the blend designed, on data from before this year.
DESIGNED_BEFORE = LAST_TRAINING_DAY.year + 1


def compute(context: Context) -> Chapter:
    scored = context.forecasts.headline_scored.dates
    names = list(context.forecasts.models)
    models = {"model": names, "description": [model_named(name).DESCRIPTION for name in names]}
    return chapter(
        tables={"models": table(models, key="model", export=False)},
        values={
            "fit_days": FIT_DAYS,
            "scored_days": len(scored),
            "designed_before": DESIGNED_BEFORE,
            "scored_days_in_design_years": (scored < np.datetime64(f"{DESIGNED_BEFORE}-01-01")).sum(),
        },
    )
