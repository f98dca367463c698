"""`riskbrief schedule`."""

import logging
from enum import StrEnum, auto
from typing import Annotated

import typer

from riskbrief.analysis.errors import InputError
from riskbrief.report.cli.options import DEFAULT_OUT, ConfigPath, Out
from riskbrief.report.config import read_config

log = logging.getLogger(__name__)


class Scheduler(StrEnum):
    cron = auto()
    systemd = auto()
    github = auto()


class Unit(StrEnum):
    service = auto()
    timer = auto()


def schedule(
    scheduler: Annotated[Scheduler, typer.Argument(help="What will run the job.")],
    unit: Annotated[Unit | None, typer.Option(help="Print only one of systemd's two files.")] = None,
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Print an entry that runs `riskbrief daily` when FRED has the day's close. It installs nothing.

    Example: riskbrief schedule cron
    """
    from riskbrief.report.schedule import entries
    from riskbrief.report.schedule.job import job_here

    if unit and scheduler != Scheduler.systemd:
        raise InputError("--unit is for systemd only")
    file = read_config(config)
    if not any(each.mail.delivers for each in file.series()):
        log.warning("this job will mail nobody; fill in [mail] in the settings, and print the entry again")
    job = job_here(file.path, out)
    if scheduler == Scheduler.systemd:
        text = "\n".join(text for name, text in entries.systemd_units(job).items() if unit in (None, name))
    else:
        text = entries.cron(job) if scheduler == Scheduler.cron else entries.github(job)
    print(text, end="")
