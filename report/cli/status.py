"""`riskbrief status`."""

from riskbrief.report.cli.options import DEFAULT_OUT, AsOf, ConfigPath, Out, WhichSeries, chosen_store
from riskbrief.report.config import read_config
from riskbrief.report.editions.status import status_lines
from riskbrief.report.editions.store import store_of, stores_in


def status(series: WhichSeries = None, as_of: AsOf = None, out: Out = DEFAULT_OUT, config: ConfigPath = None) -> None:
    """List the editions that exist, and how fresh they are.

    Example: riskbrief status --series SP500
    """
    file = read_config(config)
    stores = [chosen_store(out, file, series)] if series else stores_in(out)
    unbuilt = [] if series else [each.data.name for each in file.series() if file.entries]
    blocks = ["\n".join(status_lines(store, as_of)) for store in stores if store.names()]
    blocks += [f"{name}: no edition" for name in unbuilt if not store_of(out, name).names()]
    print("\n\n".join(blocks) or f"There is no edition in {out}; `riskbrief build` makes one.")
