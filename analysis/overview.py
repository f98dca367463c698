"""Many series side by side, ranked by risk and by change."""

from collections.abc import Mapping, Sequence

import pandas as pd

from riskbrief.analysis.chapters.summary import LITTLE_CHANGE
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.tables import chapter, table

UNDEFINED = {
    **dict.fromkeys(["var_99", "es_975"], "the book's net asset value is near zero or below"),
    "var_99_money": "it is a single series",
}


def overview(built: Sequence[Mapping[str, object]], problems: Mapping[str, str]) -> Chapter:
    """`built` has a row for each series with a current edition; `problems` says why each of the others has none."""
    columns = ["series", "date", "var_99", "es_975", "var_99_money", "currency", "change", "zone", "attention"]
    series = pd.DataFrame(list(built), columns=columns).astype({"var_99": float, "change": float, "attention": bool})
    series["risk_rank"] = series["var_99"].rank(method="min", ascending=False, na_option="bottom").astype(int)
    series["change_rank"] = series["change"].rank(method="min", ascending=False).astype(int)
    by_risk, by_change = (series.sort_values([rank, "series"]) for rank in ("risk_rank", "change_rank"))
    return chapter(
        values={
            "ranked": len(series),
            "up": (series["change"] >= LITTLE_CHANGE).sum(),
            "down": (series["change"] <= -LITTLE_CHANGE).sum(),
            "attention": series["attention"].sum(),
        },
        tables={
            "by_risk": table(
                {name: by_risk[name].tolist() for name in map(str, series)}, key="series", undefined=UNDEFINED
            ),
            "by_change": table(
                {name: by_change[name].tolist() for name in map(str, series)}, key="series", undefined=UNDEFINED
            ),
            "problems": table({"series": list(problems), "problem": list(problems.values())}, key="series"),
        },
    )
