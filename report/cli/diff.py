"""`riskbrief diff`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from riskbrief.analysis.errors import InputError
from riskbrief.report.cli.options import (
    DEFAULT_OUT,
    ConfigPath,
    Out,
    WhichSeries,
    chosen_edition,
    chosen_store,
    iso_date,
    parse_formats,
)
from riskbrief.report.cli.verify import config_for
from riskbrief.report.config import ConfigFile, read_config
from riskbrief.report.diff.choose import earlier_edition, missing, phrase_in
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.store import EditionStore, is_edition_name
from riskbrief.report.errors import Exit, diagnose

log = logging.getLogger(__name__)

DIFFERENT, TROUBLE = 1, 2  # with --exit-code, as the diff program has them
OLD_HELP = "A date, a folder, week-ago, month-end, quarter-end or year-end; the one before the latest by default."


def _check_is_report(edition: Edition) -> None:
    if edition.manifest.is_backtest:
        raise InputError(
            f"{edition.folder} is a backtest of outside forecasts, and diff compares daily reports; "
            "to compare two VaRs, put both in one file for `riskbrief backtest`"
        )


def _latest_two(store: EditionStore) -> tuple[Edition, Edition]:
    latest, names = store.find(None), store.names()
    if len(names) == 1:
        _check_is_report(latest)
        raise InputError(
            f"{store.folder} has only the edition {latest.name}, and a diff needs two; "
            "`riskbrief build --as-of DATE` makes an earlier one"
        )
    return Edition(store.folder / names[-2]), latest


def _edition(out: Path, file: ConfigFile, series: str | None, wanted: str | None) -> Edition:
    if wanted and phrase_in(wanted):
        raise InputError(f"{wanted!r} counts back from the new edition, so it can stand only for the old one")
    if wanted and is_edition_name(wanted) and len(wanted) == len("2026-11-13"):
        store, day = chosen_store(out, file, series), iso_date(wanted)
        if (latest := store.latest()) and day < latest.manifest.date and not store.on(day):
            raise missing(store, day, latest)
    return chosen_edition(out, file, series, wanted)


def _editions(
    out: Path, file: ConfigFile, series: str | None, old: str | None, new: str | None
) -> tuple[Edition, Edition]:
    if old is None:
        return _latest_two(chosen_store(out, file, series))
    if phrase := phrase_in(old):
        last = _edition(out, file, series, new)
        return earlier_edition(phrase, last), last
    first = _edition(out, file, series, old)
    if new is None and series is None and (latest := EditionStore(first.folder.resolve().parent).latest()):
        return first, latest
    return first, _edition(out, file, series or first.manifest.series, new)


def _compare(editions: tuple[Edition, Edition], formats: frozenset[str], out: Path, file: ConfigFile) -> bool:
    from riskbrief.report.diff.files import write_diff
    from riskbrief.report.diff.pair import Pair
    from riskbrief.report.diff.words import as_text

    for edition in editions:
        _check_is_report(edition)
    pair = Pair(*editions)
    print(as_text(pair.diff, pair.new.results), end="", flush=True)
    if formats:
        print("", *write_diff(pair, formats, out, config_for(file, pair.new).report), sep="\n")
    return pair.diff.differ


def diff(
    old: Annotated[str | None, typer.Argument(help=OLD_HELP)] = None,
    new: Annotated[str | None, typer.Argument(help="A date or a folder; the latest by default.")] = None,
    series: WhichSeries = None,
    formats: Annotated[
        str | None, typer.Option(metavar="LIST", help="Also write any of pdf, html and json, separated by commas.")
    ] = None,
    exit_code: Annotated[
        bool, typer.Option("--exit-code", help="Exit with 1 if the editions differ, 0 if not, and 2 on any failure.")
    ] = False,
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Say what changed between two editions, and why.

    Example: riskbrief diff 2026-11-12 2026-11-13 --formats pdf
    """
    try:
        file, wanted = (
            read_config(config),
            frozenset() if formats is None else parse_formats(formats, ("pdf", "html", "json")),
        )
        differ = _compare(_editions(out, file, series, old, new), wanted, out, file)
    except Exception as error:
        if not exit_code:
            raise
        log.error("%s", diagnose(error))
        raise typer.Exit(TROUBLE) from None
    raise typer.Exit(DIFFERENT if exit_code and differ else Exit.DONE)
