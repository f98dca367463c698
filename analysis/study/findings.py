"""The study's conclusions. Each step gives its own."""

from typing import Literal, TypedDict

Sign = Literal["above zero", "below zero", "not distinguishable from zero"]


class Findings(TypedDict, total=False):
    logistic_fit: Literal["converged", "failed"]
    significant_inputs: str  # a list of inputs, "none" or "unknown"
    significant_if_days_were_independent: str
    chosen_model: str
    test_skill: Sign
    best_in_small_simulation: str
    best_in_large_simulation: str
    chosen_threshold: str
    threshold_choice: Literal["fragile", "steady"]
    cost_saving: Sign
    last_day: Literal["alarm", "no alarm"]
