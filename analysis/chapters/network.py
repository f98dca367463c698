"""The two networks: their scores, tomorrow's three unknowns, what they answer, and the published claims."""

from typing import Any, Literal, TypedDict, cast

import numpy as np

from riskbrief.analysis.arrays import Arrays, Floats
from riskbrief.analysis.backtests.comparison import Contest, contest
from riskbrief.analysis.context import Context
from riskbrief.analysis.fits import Period
from riskbrief.analysis.forecast import Forecasts
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.models import quantile_net
from riskbrief.analysis.network import claims, recipe, unknowns
from riskbrief.analysis.network.fitting import trained
from riskbrief.analysis.network.panel import Split, split_panel
from riskbrief.analysis.network.rows import LAGS, Examples, examples_of, lags_of
from riskbrief.analysis.network.scoring import Sample, panel_sample, walk_forward_sample
from riskbrief.analysis.network.study import (
    HORIZONS,
    MOST_PROBES,
    PUBLISHED_RETURNS,
    Answers,
    cluster_answers,
    pooled_answers,
    questions_on,
    unseen_questions,
)
from riskbrief.analysis.pooled.predict import LAST_TRAINING_DAY, Questions
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table, table_of_rows
from riskbrief.analysis.volatility.curves import LEVELS, Curves, position

FEWEST_FAN_DAYS, FAN_DAYS = 20, 250
BANDS = {"quantile_1": 0.01, "quantile_10": 0.1, "quantile_90": 0.9, "quantile_99": 0.99}
# Whom the quantile network is tested against, in each sample.
RIVALS = {"series": "cluster_net", "panel": "ewma_empirical"}

_NO_LOSS = "the fixed quantile had no loss to improve on"
_UNTESTED = "there are too few scored days, or the losses never differ"


class Findings(TypedDict, total=False):
    inputs: Literal["inside", "outside"]
    quantile_net_inputs: Literal["inside", "outside"]
    series_contest: Contest
    panel_contest: Contest
    cluster_net_levels: claims.Holds
    cluster_net_shaky: claims.Holds
    cluster_net_horizon: claims.Holds
    quantile_net_levels: claims.Holds
    quantile_net_shaky: claims.Holds
    quantile_net_horizon: claims.Holds


def compute(context: Context) -> Chapter:
    market, forecasts, seed = context.market, context.forecasts, context.study.seed
    window, last = forecasts.models["cluster_net"].periods[-1].fit_window, len(market.returns) - 1
    training, lags = examples_of(market.returns[window], HORIZONS), lags_of(market.returns)[-1:]
    period = Period(forecasts.models["quantile_net"].periods[-1].fit_at, last, last + 1)
    today = quantile_net.questions(market, [period])
    samples = {"series": walk_forward_sample(market.returns, forecasts)}
    if split := context.inputs.panel and split_panel(context.inputs.panel, HORIZONS):
        fits = trained(split.training, seed=seed, fitter=context.fitter, purpose="on the panel")
        unseen = unseen_questions(split)
        curves = {"cluster_net": recipe.quantiles(fits[0], split.unseen.lags), "quantile_net": unseen.curves().values}
        samples["panel"] = panel_sample(split, curves)
        drawn = np.random.default_rng(0).permutation(len(split.unseen))[:MOST_PROBES]
        probes, asked = split.unseen[drawn], unseen[drawn]
    else:
        fits = trained(training, seed=seed, fitter=context.fitter, purpose="horizons")
        probes = training[0][-MOST_PROBES:]
        asked = questions_on(market.returns, window.start + probes.days)
    answers = {
        "cluster_net": cluster_answers(fits, probes.lags, lags),
        "quantile_net": pooled_answers(asked, today, market.returns[period.fit_window.start :]),
    }
    measured = {name: claims.measure(each.probes, probes.lags) for name, each in answers.items()}
    tests = {name: sample.compare("quantile_net", RIVALS[name]) for name, sample in samples.items()}
    ranges = table(unknowns.input_ranges(training[0].lags, lags, today), key="input")
    var_99 = [model.latest[MAIN_VAR.name] for model in forecasts.models.values()]
    cluster, quantile = measured["cluster_net"].verdicts, measured["quantile_net"].verdicts
    findings = Findings(
        inputs="inside" if all(ranges["inside"]) else "outside",
        quantile_net_inputs="inside" if all(ranges.where(model="quantile_net")["inside"]) else "outside",
        series_contest=contest(tests["series"].statistic, tests["series"].p_value),
        cluster_net_levels=cluster["levels"],
        cluster_net_shaky=cluster["shaky"],
        cluster_net_horizon=cluster["horizon"],
        quantile_net_levels=quantile["levels"],
        quantile_net_shaky=quantile["shaky"],
        quantile_net_horizon=quantile["horizon"],
    )
    if split:
        findings["panel_contest"] = contest(tests["panel"].statistic, tests["panel"].p_value)
    return chapter(
        findings=findings,
        values={
            "seeds": unknowns.COMPARED_SEEDS,
            "lowest_model_var_99": min(var_99),
            "highest_model_var_99": max(var_99),
            "training_rows": len(training[0]),
            "probes": len(probes),
            "cluster_net_claims_held": measured["cluster_net"].held,
            "quantile_net_claims_held": measured["quantile_net"].held,
            "holds_from": claims.HOLDS_FROM,
            "mostly_from": claims.MOSTLY_FROM,
            "series_p_value": tests["series"].p_value,
            **(_panel_values(split) | {"panel_p_value": tests["panel"].p_value} if split else {}),
        },
        undefined=dict.fromkeys(["series_p_value", "panel_p_value"], _UNTESTED),
        tables={
            "network_scores": _scores(samples),
            **({"network_fan": _fan(forecasts)} if len(forecasts.chances) >= FEWEST_FAN_DAYS else {}),
            "network_risks": _risks(context, training[0], lags, today),
            "network_inputs": ranges,
            "network_clusters": _clusters(fits[0]),
            "network_questions": _questions(lags),
            "network_curves": _curves(answers, measured),
            "network_claims": table_of_rows(_claim_rows(measured), key=("model", "claim")),
            "network_widths": _widths(probes, measured),
        },
    )


def _panel_values(split: Split) -> dict[str, Any]:
    trained_on, scored_on = (split.dates[each.days + 1] for each in (split.training[0], split.unseen))
    return {
        "panel_assets": split.assets,
        "panel_assets_left_out": split.assets_left_out,
        "panel_sampled": split.sampled,
        "panel_training_rows": len(trained_on),
        "panel_training_from": trained_on.min(),
        "panel_training_to": trained_on.max(),
        "panel_unseen_from": scored_on.min(),
        "panel_in_training_years": scored_on.min() <= np.datetime64(LAST_TRAINING_DAY),
        "panel_unseen_to": scored_on.max(),
    }


def _scores(samples: dict[str, Sample]) -> Table:
    rows = [{"sample": name} | sample.scores(model) for name, sample in samples.items() for model in sample.forecasts]
    return table_of_rows(rows, key=("sample", "model"), undefined={"skill_1": _NO_LOSS, "skill_5": _NO_LOSS})


def _bands(curves: Floats) -> dict[str, Floats]:
    return {name: curves[:, position(level)] for name, level in BANDS.items()}


def _fan(forecasts: Forecasts) -> Table:
    columns = {
        "target_date": forecasts.target_dates,
        "realized": np.append(forecasts.chances.realized, np.nan),
        **_bands(forecasts.models["quantile_net"].quantiles(LEVELS)),
        "cluster_net_quantile_1": -forecasts.models["cluster_net"].numbers[MAIN_VAR.name],
    }
    latest = {name: column[-FAN_DAYS:] for name, column in columns.items()}
    return table(latest, key="target_date", undefined={"realized": "the day has not happened yet"})


def _risks(context: Context, training: Examples, lags: Floats, today: Questions) -> Table:
    seeds = unknowns.COMPARED_SEEDS
    fits = trained([training], seed=context.study.seed, fitter=context.fitter, purpose="seeds", seeds=seeds)
    by_seed = {
        "cluster_net": [recipe.quantiles(fit, lags) for fit in fits],
        "quantile_net": [today.curves(seed=each).values for each in today.weights.next_day.seeds[:seeds]],
    }
    issued = {name: cast(Curves, context.forecasts.models[name].fits[-1].distribution) for name in by_seed}
    return table_of_rows([{"model": x} | unknowns.risks(by_seed[x], issued[x]) for x in by_seed], key="model")


def _clusters(fit: Arrays) -> Table:
    order = np.argsort(-fit["sizes"], kind="stable")
    means = {f"return_{lag + 1}": fit["centres"][order, lag] for lag in range(LAGS)}
    columns = {"cluster": np.arange(1, len(order) + 1), "rows": fit["sizes"][order]}
    return table(columns | means | _bands(fit["cluster_quantiles"][order]), key="cluster")


def _questions(lags: Floats) -> Table:
    return table({"lag": np.arange(1, LAGS + 1), "published": PUBLISHED_RETURNS, "latest": lags[0]}, key="lag")


def _curves(answers: dict[str, Answers], measured: dict[str, claims.Claims]) -> Table:
    curves = {}
    for name, each in answers.items():
        curves[name, "published", 1] = each.published
        curves[name, "calm", 1], curves[name, "shaky", 1] = measured[name].calm, measured[name].shaky
        curves |= {(name, "latest", days): curve for days, curve in zip(HORIZONS, each.latest, strict=True)}
    rows = [
        {"model": name, "inputs": inputs, "horizon": horizon, "level": level, "quantile": quantile}
        for (name, inputs, horizon), curve in curves.items()
        for level, quantile in zip(LEVELS, curve, strict=True)
    ]
    return table_of_rows(rows, key=("model", "inputs", "horizon", "level"))


def _claim_rows(measured: dict[str, claims.Claims]) -> list[dict[str, Any]]:
    return [
        {"model": name, "claim": claim, "share": share, "verdict": each.verdicts[claim]}
        for name, each in measured.items()
        for claim, share in each.shares.items()
    ]


def _widths(probes: Examples, measured: dict[str, claims.Claims]) -> Table:
    """The width that each network expects after calm and shaky inputs, beside that of the returns which followed."""
    observed = [np.quantile(probes.outcomes[chosen], LEVELS) for chosen in claims.calm_and_shaky(probes.lags)]
    pairs = {name: [each.calm, each.shaky] for name, each in measured.items()} | {"observed": observed}
    calm, shaky = claims.width(np.array(list(pairs.values()))).T
    return table({"source": list(pairs), "calm": calm, "shaky": shaky}, key="source")
