"""The models and constants that the appendix on method quotes."""

import numpy as np

from riskbrief.analysis.context import Context
from riskbrief.analysis.fits import FIT_DAYS
from riskbrief.analysis.models.headline import HORIZON
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.tables import chapter, table
from riskbrief.analysis.walk_forward import model_named

# The headline model was designed on data from before this year.
DESIGNED_BEFORE = 2016


def compute(context: Context) -> Chapter:
    scored = context.forecasts.scored["headline"].dates
    names = list(context.forecasts.models)
    models = {"model": names, "description": [model_named(name).DESCRIPTION for name in names]}
    return chapter(
        tables={"models": table(models, key="model", export=False)},
        values={
            "fit_days": FIT_DAYS,
            "horizon": HORIZON,
            "scored_days": len(scored),
            "designed_before": DESIGNED_BEFORE,
            "scored_days_in_design_years": (scored < np.datetime64(f"{DESIGNED_BEFORE}-01-01")).sum(),
        },
    )
