"""Write the job in each scheduler's format. Each has quoting rules of its own."""

import json
import os
import re
import shlex
from collections import Counter
from pathlib import Path

from riskbrief.analysis.errors import InputError
from riskbrief.report import clock
from riskbrief.report.config import DEFAULT_FILE
from riskbrief.report.document.jinja import environment
from riskbrief.report.schedule.job import FRED_ZONE, HOURS, MINUTE, DailyJob, nights, spans

LONGEST_CRON_COMMAND = 998  # bytes; Debian's cron takes no more


def _fill(template: str, **values: object) -> str:
    return environment("text").get_template(f"schedule_{template}.j2").render(values)


def _cron_word(word: object) -> str:
    """Cron reads a bare % as a line break. Escaped outside the quotes, it also works when pasted into a shell."""
    if "\\" in str(word):
        raise InputError(f"crons differ on what a backslash means, so {word} cannot be used; rename it, or use systemd")
    return r"\%".join(shlex.quote(piece) if piece else "" for piece in str(word).split("%"))


def cron(job: DailyJob) -> str:
    if not os.access(job.log.parent, os.W_OK):
        raise InputError(f"the job keeps its log in {job.log.parent}, which is not a folder that you can write to")
    secrets = _cron_word(job.secrets)
    words = [*(f"{name}={_cron_word(value)}" for name, value in job.environment.items()), *map(_cron_word, job.command)]
    command = f"set -a; [ ! -e {secrets} ] || . {secrets}; {' '.join(words)} >> {_cron_word(job.log)} 2>&1"
    if len(command.encode()) > LONGEST_CRON_COMMAND:
        raise InputError(f"cron takes commands of up to {LONGEST_CRON_COMMAND} bytes; use shorter paths, or systemd")
    # Few crons know time zones, so the hours are those on this machine's clock that suit every season.
    year = nights(clock.now().year)
    zones = " and ".join(sorted({night[0].tzname() or "" for night in year}))
    counts = Counter(hour for night in year for hour in {run.hour for run in night})
    hours = spans({hour for hour in counts if counts[hour] >= len(year) - 2}, "-")  # the clocks change on two nights
    return _fill("cron", job=job, zones=zones, line=f"{year[0][0].minute} {hours} * * * {command}")


def _unit_word(word: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", word).replace("%", "%%") + '"'


def systemd_units(job: DailyJob) -> dict[str, str]:
    program, *arguments = job.command
    if re.search(r"""["'\\]""", program):
        raise InputError(f"systemd runs no program with a quote or a backslash in its path: {program}")
    words = [program, *(argument.replace("$", "$$") for argument in arguments)]  # only arguments are expanded
    service = _fill(
        "service",
        command=" ".join(map(_unit_word, words)),
        environment=[_unit_word(f"{name}={value}") for name, value in job.environment.items()],
        secrets=re.sub(r"([\\*?\[])", r"\\\1", str(job.secrets)).replace("%", "%%"),  # read as a pattern
    )
    return {"service": service, "timer": _fill("timer", when=f"*-*-* {spans(set(HOURS), '..')}:{MINUTE} {FRED_ZONE}")}


def github(job: DailyJob) -> str:
    """The working folder stands for the repository, as this machine's paths mean nothing on a runner."""
    config = Path(os.path.relpath(job.config or DEFAULT_FILE))
    if config.parts[0] == "..":
        raise InputError(
            f"the workflow reads {job.config} from the repository: run this in the repository's top folder"
        )
    if "${{" in str(config):
        raise InputError(f"GitHub would read a part of {config} as an expression; rename it")
    return _fill("github", config=json.dumps(str(config), ensure_ascii=False), minute=MINUTE)
