"""`riskbrief daily`."""

import logging

import typer

from riskbrief.report.building.run import Run
from riskbrief.report.cli.build import Scheduler
from riskbrief.report.cli.options import DEFAULT_OUT, ConfigPath, Formats, Out, parse_formats
from riskbrief.report.cli.send import NOBODY
from riskbrief.report.config import read_config
from riskbrief.report.errors import diagnose, exit_status, worst

log = logging.getLogger(__name__)


def daily(
    formats: Formats = "pdf,html", scheduler: Scheduler = None, out: Out = DEFAULT_OUT, config: ConfigPath = None
) -> None:
    """The whole daily job: build, catching up on missed days, and send. It is safe to run every hour.

    Example: riskbrief daily --config /srv/risk/riskbrief.toml --out /srv/risk/editions
    """
    from riskbrief.report.delivery.run import Job, Sending

    file, wanted = read_config(config), parse_formats(formats)
    sending = Sending(file, out)
    sending.configs()  # a mistake in the settings is told to the operator before anything is built
    try:
        built = Run(file, {}, out, wanted, scheduler).build(None, catch_up=True)
    except Exception as error:  # if only the overview or the index failed, the editions are there to be sent
        log.error("%s", diagnose(error))
        built = exit_status(error)
    jobs = [Job(each.data.name, each) for each in sending.configs()]
    if not any(job.config.mail.delivers for job in jobs):
        log.warning(NOBODY)
    raise typer.Exit(worst([built, *sending.send(jobs)]))
