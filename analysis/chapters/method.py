"""The constants that the appendix on method quotes."""

from analysis.context import Context
from analysis.models.headline import HORIZON
from analysis.models.protocol import FIT_DAYS
from analysis.results import Chapter
from analysis.tables import chapter


def compute(context: Context) -> Chapter:
    return chapter(values={"fit_days": FIT_DAYS, "horizon": HORIZON, "scored_days": len(context.forecasts.realized)})
