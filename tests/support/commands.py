"""Run riskbrief's commands, in this process or as the real program."""

import logging
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

from typer.testing import CliRunner

from riskbrief.report import terminal
from riskbrief.report.cli import app

PROGRAM = Path(sys.executable).with_name("riskbrief")


def invoke(*arguments):
    with mock.patch.multiple(logging.getLogger("riskbrief"), handlers=[], propagate=True):
        terminal.start_logging()
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def succeed(*arguments):
    result = invoke(*arguments)
    assert result.exit_code == 0, result.output
    return result


def start(*arguments, cwd=None, **environment):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=cwd, env=os.environ | environment, text=True, **pipes)


def finish(process):
    output, messages = process.communicate(timeout=600)
    assert process.returncode == 0, messages
    return output


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
