"""`riskbrief status`."""

import datetime
from typing import Annotated

import typer

from riskbrief.analysis.errors import InputError
from riskbrief.report.cli.options import DEFAULT_OUT, AsOf, ConfigPath, Out, WhichSeries, chosen_store
from riskbrief.report.config import Config, read_config
from riskbrief.report.delivery.health import mail_problems
from riskbrief.report.editions.status import listing, staleness
from riskbrief.report.editions.store import EditionStore, daily_stores_in, store_of, stores_in
from riskbrief.report.errors import Exit, RunError, worst
from riskbrief.report.naming import named_series


def _describe(store: EditionStore, config: Config, as_of: datetime.date | None, check: bool) -> tuple[Exit, list[str]]:
    if not (latest := store.latest()):
        return Exit.FAILED, [f"{config.data.name}: no edition"]
    try:
        manifest = latest.manifest
    except (InputError, RunError):
        return Exit.FAILED, [f"{store.folder.name}: the latest edition, {latest.name}, cannot be read"]
    if manifest.is_backtest:
        return Exit.DONE, [f"{manifest.series}: backtest of outside forecasts up to {manifest.date}", *listing(store)]
    stale = staleness(latest, config.data.late_days, as_of)
    problems = mail_problems(latest, config.mail, store.folder.parent, is_stale=bool(stale), ask_server=check)
    state = "; ".join(filter(None, [stale, *problems])) or "up to date"
    status = Exit.FAILED if problems else Exit.STALE if stale else Exit.DONE
    return status, [f"{manifest.series}: latest close {manifest.date}, {state}", *listing(store)]


def status(
    series: WhichSeries = None,
    check: Annotated[
        bool, typer.Option("--check", help="Fail if data is stale, mail is owed or the operator cannot be reached.")
    ] = False,
    as_of: AsOf = None,
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """List the editions that exist, how fresh they are, and any mail that is owed.

    Example: riskbrief status --check
    """
    file = read_config(config)
    configured = {store_of(out, each.data.name): each for each in named_series(file, out)}
    daily_work = [store for store in configured if file.entries or store.names()] or daily_stores_in(out)
    stores = [chosen_store(out, file, series)] if series else list(dict.fromkeys([*stores_in(out), *daily_work]))
    # Editions that were built by hand beside those of the settings are listed, but are no part of the daily job.
    watched = stores if series else daily_work
    found = {
        store: _describe(store, configured.get(store, file.common if store in watched else Config()), as_of, check)
        for store in stores
        if store.names() or store in configured
    }
    nothing = f"There is no edition in {out}; `riskbrief build` makes one."
    print("\n\n".join("\n".join(lines) for _, lines in found.values()) or nothing)
    if check:
        raise typer.Exit(
            worst(found[store][0] for store in found if store in watched) if watched and found else Exit.FAILED
        )
