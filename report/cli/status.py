"""`riskbrief status`."""

from report.cli.options import DEFAULT_OUT, AsOf, ConfigPath, Out, WhichSeries, chosen_shelf
from report.config import read_config
from report.editions.shelf import shelf_of, shelves_in
from report.editions.status import status_lines


def status(series: WhichSeries = None, as_of: AsOf = None, out: Out = DEFAULT_OUT, config: ConfigPath = None) -> None:
    """List the editions that exist, and how fresh they are.

    Example: riskbrief status --series SP500
    """
    file = read_config(config)
    shelves = [chosen_shelf(out, file, series)] if series else shelves_in(out)
    unbuilt = [] if series else [each.data.name for each in file.series() if file.entries]
    blocks = ["\n".join(status_lines(shelf, as_of)) for shelf in shelves if shelf.names()]
    blocks += [f"{name}: no edition" for name in unbuilt if not shelf_of(out, name).names()]
    print("\n\n".join(blocks) or f"There is no edition in {out}; `riskbrief build` makes one.")
