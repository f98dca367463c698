"""Each scheduler's entry, checked by that scheduler's own tools where there are any."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import yaml

from riskbrief.analysis.errors import InputError
from riskbrief.report.schedule import entries
from riskbrief.report.schedule.job import DailyJob, job_here
from tests.support.desk import Desk
from tests.support.fred_server import PUBLISHED

AWKWARD = """a b 100% $HOME ${X} 'c' "d" `e` ;#*[é]"""


def tool(name):
    return shutil.which(name) or pytest.skip(f"needs {name} on PATH")


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.fixture
def job(tmp_path):
    """A job in awkward places, whose program only notes how it was called."""
    (folder := tmp_path / AWKWARD).mkdir()
    noting = f"#!{sys.executable}\nimport json, os, sys; print(json.dumps([sys.argv, dict(os.environ)]))"
    program = script(tmp_path / "50% of $bin" / "riskbrief", noting)
    return DailyJob(program, folder / "riskbrief.toml", folder / "editions", {"RISKBRIEF_CACHE": str(folder)})


@pytest.mark.parametrize("read_by", ["cron", "a shell"])
def test_the_cron_line_passes_awkward_paths_and_secrets_unchanged(job, read_by):
    job.secrets.write_text("FRED_API_KEY='a $b c'\n")
    command = entries.cron(job).splitlines()[-1].split(" ", 5)[5]
    assert not re.search(r"(?<!\\)%", command)
    subprocess.run(["/bin/sh", "-c", command.replace(r"\%", "%") if read_by == "cron" else command], env={}, check=True)
    arguments, environment = json.loads(job.log.read_text())
    assert arguments == job.command
    assert (environment["FRED_API_KEY"], environment["RISKBRIEF_CACHE"]) == ("a $b c", str(job.out.parent))


@pytest.fixture
def zone(request, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield ZoneInfo(request.param)
    time.tzset()


def assert_timed_for_fred(minute, hours, zone):
    for day in (date(2027, 1, 12), date(2027, 3, 17), date(2027, 7, 13), date(2027, 11, 2)):
        posted = datetime.combine(day, PUBLISHED, ZoneInfo("America/Chicago")).astimezone(UTC)
        minutes = [(posted + timedelta(minutes=later)).astimezone(zone) for later in range(24 * 60)]
        runs = [later for later, each in enumerate(minutes) if each.minute == minute and each.hour in hours]
        assert 15 <= runs[0] <= 90
        assert runs[-1] < 13 * 60 + 19  # the market opens


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Europe/London", "Asia/Kolkata"], indirect=True)
def test_cron_runs_between_freds_posting_and_the_next_open_in_every_season(job, zone):
    minute, spans = entries.cron(job).splitlines()[-1].split()[:2]
    ends = [[*map(int, span.split("-"))] for span in spans.split(",")]
    assert_timed_for_fred(int(minute), {hour for each in ends for hour in range(each[0], each[-1] + 1)}, zone)


def test_systemd_accepts_the_units_and_reads_back_the_same_command(job, tmp_path):
    units = [script(tmp_path / f"riskbrief.{name}", text) for name, text in entries.systemd_units(job).items()]
    for unit in units:
        unit.chmod(0o644)
    verify = [tool("systemd-analyze"), "verify", *units]
    checked = subprocess.run(verify, capture_output=True, text=True)
    assert (checked.returncode, [line for line in checked.stderr.splitlines() if "riskbrief" in line]) == (0, [])
    dump = subprocess.run(
        verify, capture_output=True, text=True, env=os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}
    ).stdout
    shown = re.sub(r"\\(.)", r"\1", re.search(r"Command Line: (.*)", dump)[1]).replace("$$", "$")
    assert shown == f'"{job.program}" daily --config "{job.config}" --out "{job.out}"'
    assert f"Environment: RISKBRIEF_CACHE={job.out.parent}\n" in dump
    pattern = re.search(r"EnvironmentFile: -(.*)", dump)[1]
    assert re.sub(r"\\(.)", r"\1", pattern) == str(job.secrets)


@pytest.mark.parametrize(("base", "first"), [("2027-01-12", "2027-01-13 01:40"), ("2027-07-13", "2027-07-14 00:40")])
def test_the_timer_follows_chicagos_clock(job, base, first):
    when = re.search("OnCalendar=(.*)", entries.systemd_units(job)["timer"])[1]
    command = [tool("systemd-analyze"), "calendar", f"--base-time={base} 16:00 UTC", when]
    assert first in subprocess.run(command, capture_output=True, text=True, env={"TZ": "UTC"}, check=True).stdout


@pytest.fixture
def workflow(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return entries.github(job)


def test_actionlint_accepts_the_workflow(workflow):
    checked = subprocess.run([tool("actionlint"), "-"], input=workflow, capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")


def test_the_workflow_is_timed_for_fred_and_never_runs_twice_at_once(workflow):
    parsed = yaml.safe_load(workflow)
    minute, hours = parsed[True]["schedule"][0]["cron"].split()[:2]  # YAML 1.1 reads "on" as true
    assert_timed_for_fred(int(minute), set(map(int, hours.split(","))), UTC)
    assert parsed["concurrency"] == {"group": "riskbrief", "cancel-in-progress": False}


def test_the_workflows_own_steps_keep_the_editions_and_refuse_a_public_repository(workflow, job, tmp_path):
    parsed = yaml.safe_load(workflow)
    steps = [step["run"] for step in parsed["jobs"]["daily"]["steps"] if step.get("run", "make setup") != "make setup"]
    subprocess.run([tool("git"), "init", "--quiet", "--bare", tmp_path / "remote"], check=True)
    script(tmp_path / "bin" / "gh", '#!/bin/sh\n[ "$1" != api ] || echo "$PRIVATE"')
    script(tmp_path / ".venv/bin/riskbrief", '#!/bin/sh\necho "$3" >> "$5/record"; cat "$5/record"; exit 1')

    def run(name, private):
        (runner := tmp_path / name).mkdir()
        environment = parsed["env"] | {
            "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}",
            "PRIVATE": private,
            **dict.fromkeys(["HOME", "RUNNER_TEMP"], str(runner)),
            "GITHUB_WORKSPACE": str(tmp_path),
            "GITHUB_SERVER_URL": tmp_path.as_uri(),
            "GITHUB_REPOSITORY": "remote",
        }
        for step in steps:
            yield subprocess.run(
                ["bash", "-eo", "pipefail", "-c", step], env=environment, capture_output=True, text=True
            )

    assert next(run("public", "false")).returncode == 1
    first, second = [*run("first", "true")], [*run("second", "true")]
    assert [step.returncode for step in first + second] == [0, 0, 1, 0] * 2  # kept, though the job failed
    assert second[2].stdout.splitlines() == [str(job.config)] * 2


@pytest.mark.parametrize(
    ("write", "name", "words"),
    [
        (entries.cron, "line\nbreak", "line break"),
        (entries.cron, "back\\slash", "backslash"),
        (entries.cron, "/".join(["long" * 40] * 4), "up to 998 bytes"),
        (entries.github, "${{ secrets.X }}", "expression"),
        (entries.github, "../elsewhere", "top folder"),
    ],
)
def test_a_path_that_a_format_cannot_hold_is_refused(tmp_path, monkeypatch, write, name, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=words):
        write(job_here(tmp_path / name / "riskbrief.toml", tmp_path / "editions"))


@pytest.mark.parametrize("arguments", [["cron"], ["systemd"], ["systemd", "--unit", "service"], ["github"]])
def test_the_command_prints_no_secret_and_installs_nothing(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    for name in ("FRED_API_KEY", "RISKBRIEF_SMTP_PASSWORD", "RISKBRIEF_FRED_URL"):
        monkeypatch.setenv(name, "sesame")
    desk = Desk(tmp_path, None)
    desk.config.touch()
    run = desk.run("schedule", *arguments)
    assert (run.exit_code, "sesame" in run.output, "FRED_API_KEY" in run.stdout) == (0, False, True)
    assert ("[Timer]" in run.stdout, "will mail nobody" in run.stderr) == (arguments == ["systemd"], True)
    assert [*tmp_path.iterdir()] == [desk.config]
