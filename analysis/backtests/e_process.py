"""The e-process of Wang, Wang and Ziegel ("E-backtesting", arXiv:2209.00991) for a pair of VaR and ES.

It is the wealth of someone who starts with 1 and bets each day that the ES is too low. If it is not, the chance that
the wealth ever reaches w is at most 1 / w, however often it is looked at.
"""

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.backtests.verdict import SIGNIFICANCE, Verdict
from riskbrief.analysis.trailing import trailing_sum

ALERT_FROM = 1 / SIGNIFICANCE
LEARNING_DAYS = 250
LARGEST_BET = 0.5
# A day's payout is infinite where ES equals VaR. Capping it can only lower the wealth, so the bound still holds.
LARGEST_PAYOUT = 1e4


def payouts(realized: Floats, var: Floats, es: Floats, level: float) -> Floats:
    """The paper's e-statistic, (loss - VaR)+ / (a (ES - VaR)). Its mean is 1 for a correct model."""
    excess = np.maximum(-realized - var, 0)
    return np.asarray(np.minimum(excess / (level * np.maximum(es - var, 1e-15)), LARGEST_PAYOUT))


def bets(payouts: Floats) -> Floats:
    """The share staked each day: what would have paid best, to second order, on the days before (the paper's GREE)."""
    profit, risk = _sum_before(payouts - 1), _sum_before((payouts - 1) ** 2)
    return np.asarray(np.clip(profit / np.where(risk > 0, risk, 1), 0, LARGEST_BET))


def _sum_before(values: Floats) -> Floats:
    return np.concatenate([[0], trailing_sum(values, LEARNING_DAYS)])[:-1]


def log_growth(realized: Floats, var: Floats, es: Floats, level: float) -> Floats:
    """The logarithm of the factor by which each day multiplies the wealth."""
    paid = payouts(realized, var, es, level)
    return np.asarray(np.log1p(bets(paid) * (paid - 1)))


def wealth(growth: Floats) -> Floats:
    """The process after each day. A model that is badly wrong for decades would overflow, so it stops at 1e100."""
    return np.asarray(np.exp(np.minimum(np.cumsum(growth), np.log(1e100))))


def e_test(growth: Floats) -> Verdict:
    highest = float(wealth(growth).max(initial=1))
    return Verdict(highest, 1 / highest)


def monitor_start(dates: Dates) -> int:
    """The first day of last calendar year. A start that slid with the window would be a new test every day."""
    new_year = (dates[-1].astype("datetime64[Y]") - np.timedelta64(1, "Y")).astype("datetime64[D]")
    return int(np.searchsorted(dates, new_year))
