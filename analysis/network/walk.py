"""Either network as a model of the walk-forward."""

import numpy as np

from analysis.models.protocol import Fitted
from analysis.network.curves import Curves
from analysis.network.rows import examples, rows_of


def forecast_with(design, members, market, periods, seed, workshop, label):
    jobs = []
    for period in periods:
        rows, outcomes = examples(market.returns[period.fit_window])
        jobs += [design.job(rows, outcomes, 1, seed, member) for member in range(members)]
    fits = iter(workshop.fit(design.train, jobs, label=label))
    fitted = []
    for period in periods:
        start = period.fit_window.start
        rows = rows_of(market.returns[start : period.stop])[period.start - start :]
        values = sum(design.quantiles(next(fits), rows) for _ in range(members)) / members
        fitted.append(Fitted(Curves.rearranged(np.asarray(values))))
    return fitted
