"""Whether a VaR is of a size that suits the profit and loss beside it."""

from collections.abc import Iterable
from statistics import NormalDist, median

# Outside this factor, a VaR is more likely in other units than wrong. Outside the lower one, page one says so.
REFUSED_FACTOR = 8.0
NOTED_FACTOR = 2.5


def size_ratio(pnl: Iterable[float], var: Iterable[float], level: float) -> float:
    """The median VaR over that of a normal distribution as wide as the profit and loss. Near 1 for a sound model.

    The width is read from the median size of the days that moved and from their 90% quantile, whichever suits the
    VaR better, so that neither fat tails nor a book that has grown look like other units.
    """
    sizes, normal = sorted(abs(each) for each in pnl if each), NormalDist()
    widths = [sizes[int(share * len(sizes))] / normal.inv_cdf((1 + share) / 2) for share in (0.5, 0.9)]
    typical = median(map(abs, var)) / normal.inv_cdf(1 - level)
    return median([1.0, *(typical / width for width in widths)])
