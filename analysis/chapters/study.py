"""The large-loss study: one question, asked as inference and as prediction. Each step adds its part of the chapter."""

from riskbrief.analysis.bootstrap import BLOCK_DAYS, CONFIDENCE
from riskbrief.analysis.context import Context
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.study.bias_variance import bias_variance
from riskbrief.analysis.study.decisions import decisions
from riskbrief.analysis.study.inference import inference, no_inference
from riskbrief.analysis.study.logistic import Logistic, NoFitError, fit_logistic
from riskbrief.analysis.study.prediction import chosen_model, predict, prediction
from riskbrief.analysis.study.rows import Rows, rows_of, scale_of
from riskbrief.analysis.study.split import Split, dataset, split_of, split_summary
from riskbrief.analysis.tables import chapter


def compute(context: Context) -> Chapter:
    study, market = context.study, context.market
    rows = rows_of(market.dates, market.returns, study.loss_threshold)
    split = split_of(rows, study.split)
    ks = sorted(k for k in study.neighbours if k <= split.train.stop)
    fit, inferred = _regression(rows, split, study.seed)
    predictions = predict(rows, split, fit, ks)
    chosen = chosen_model(predictions, rows.labels, split.validation)
    standardised = scale_of(rows.inputs[split.train]).standardise(rows.inputs)
    return _joined(
        _rows(rows, split, len(market.returns), omitted=sorted(set(study.neighbours) - set(ks))),
        inferred,
        prediction(rows, split, predictions, chosen, study.seed),
        bias_variance(rows, standardised, study.loss_threshold, ks, study.seed),
        decisions(predictions.days[chosen], predictions.last[chosen], rows.labels, split, study),
    )


def _regression(rows: Rows, split: Split, seed: int) -> tuple[Logistic | None, Chapter]:
    inputs, labels = rows.inputs[split.train], rows.labels[split.train]
    try:
        fit = fit_logistic(inputs, labels)
    except NoFitError as failure:
        return None, no_inference(str(failure))
    return fit, inference(fit, inputs, labels, seed)


def _rows(rows: Rows, split: Split, returns: int, omitted: list[int]) -> Chapter:
    return chapter(
        values={
            "closes": returns + 1,
            "returns": returns,
            "rows": len(rows.labels),
            "events": rows.labels.sum(),
            "event_rate": rows.labels.mean(),
            "omitted_neighbours": ", ".join(map(str, omitted)),
            "block_days": BLOCK_DAYS,
            "confidence": CONFIDENCE,
        },
        tables={"03_dataset": dataset(rows, split), "04_split_summary": split_summary(rows, split)},
    )


def _joined(*parts: Chapter) -> Chapter:
    return Chapter(
        findings={name: each for part in parts for name, each in part.findings.items()},
        values={name: each for part in parts for name, each in part.values.items()},
        undefined={name: each for part in parts for name, each in part.undefined.items()},
        tables=dict(sorted(item for part in parts for item in part.tables.items())),
    )
