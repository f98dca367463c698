"""`riskbrief daily`."""

import logging

import typer

from riskbrief.report.building.build import BuildOptions
from riskbrief.report.cli.build import Scheduler, run_build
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
    from riskbrief.report.delivery.run import Sender, SendRequest

    file, wanted = read_config(config), parse_formats(formats)
    sender = Sender(file, out)
    sender.configs()  # a mistake in the settings is told to the operator before anything is built
    try:
        built = run_build(file, {}, BuildOptions(out, wanted, catch_up=True, scheduler=scheduler))
    except Exception as error:  # if only the overview or the index failed, the editions are there to be sent
        log.error("%s", diagnose(error))
        built = exit_status(error)
    requests = [SendRequest(each.data.name, each) for each in sender.configs()]
    if not any(request.config.mail.delivers for request in requests):
        log.warning(NOBODY)
    raise typer.Exit(worst([built, *sender.send(requests)]))
