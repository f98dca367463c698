"""Scores and tests of forecasts.

As everywhere, VaR and ES are positive for losses. `level` is the tail's probability: 0.01 for the 99% VaR. A hit, or
exception, is a day whose return fell below minus its VaR.
"""
