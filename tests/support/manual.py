"""Read the manual's examples, and follow a walk-through as its reader would."""

import os
import re
import shlex
import subprocess
from pathlib import Path
from unittest import mock

from tests.support.commands import succeed

ROOT = Path(__file__).parents[2]
GUIDES = ROOT / "docs/guides"
BLOCK = re.compile(r"^ *```(?P<language>\w*)\n(?P<text>.*?)^ *```", re.MULTILINE | re.DOTALL)


def blocks_in(text, language):
    return [block["text"] for block in BLOCK.finditer(text) if block["language"] == language]


class Guide:
    """A block of `sh` is typed, and a block of `text` shows how a file starts. Any other is saved as it stands.

    A block's file is the first that its step names. `own` gives what the reader puts in place of the page's examples.
    """

    def __init__(self, name, own=None):
        page = (GUIDES / name).read_text()
        for example, value in (own or {}).items():
            assert example in page
            page = page.replace(example, value)
        self.steps = re.split(r"(?m)^## ", page)[1:]
        self.environment = {}

    def follow(self, heading):
        """Do the next step, in the working folder, and return what its commands printed."""
        step, printed = self.steps.pop(0), ""
        assert heading in step.splitlines()[0]
        for block in BLOCK.finditer(step):
            if block["language"] == "sh":
                printed += "".join(map(self.type, block["text"].splitlines()))
                continue
            file = Path(re.search(r"`(\w+\.\w+)`", step)[1])
            if block["language"] == "text":
                assert file.read_text().splitlines()[0] == block["text"].splitlines()[0]
            else:
                file.write_text(block["text"])
        for path in re.findall(r"`(editions/[^`]*)`", step):
            assert Path(path).exists(), path
        return printed

    def type(self, line):
        program, *arguments = shlex.split(line)
        with mock.patch.dict(os.environ, self.environment):
            if program == "riskbrief":
                return succeed(*arguments).stdout
            shell = subprocess.run(["sh", "-ec", f"{line}; env"], capture_output=True, text=True, check=True)
        self.environment = dict(re.findall(r"(?m)^((?:FRED|RISKBRIEF)_\w+)=(.*)", shell.stdout))
        return ""
