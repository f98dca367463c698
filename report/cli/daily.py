"""`riskbrief daily`."""

import logging

import typer

from report.building.run import Run
from report.cli.build import Scheduler
from report.cli.options import DEFAULT_OUT, ConfigPath, Formats, Out, parse_formats
from report.cli.send import NOBODY
from report.config import read_config
from report.errors import diagnose, exit_status, worst

log = logging.getLogger(__name__)


def daily(
    formats: Formats = "pdf,html", scheduler: Scheduler = None, out: Out = DEFAULT_OUT, config: ConfigPath = None
) -> None:
    """The whole daily job: build, catching up on missed days, and send. It is safe to run every hour.

    Example: riskbrief daily --config /srv/risk/riskbrief.toml --out /srv/risk/editions
    """
    from report.delivery.run import Job, Sending

    file, wanted = read_config(config), parse_formats(formats)
    sending = Sending(file, out)
    jobs = [Job(each.data.name, each.mail) for each in sending.configs()]
    try:
        built = Run(file, {}, out, wanted, scheduler).build(None, catch_up=True)
    except Exception as error:  # if only the overview or the index failed, the editions are there to be sent
        log.error("%s", diagnose(error))
        built = exit_status(error)
    if not any(job.mail.delivers for job in jobs):
        log.warning(NOBODY)
    raise typer.Exit(worst([built, *sending.send(jobs)]))
