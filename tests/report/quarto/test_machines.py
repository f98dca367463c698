"""What riskbrief needs of the machine that it runs on, and what it leaves there."""

import os
import tempfile
import tomllib
from pathlib import Path

import pytest

from riskbrief.report.errors import RunError
from riskbrief.report.quarto import install
from riskbrief.report.quarto.run import workspace
from tests.support.commands import succeed


def test_the_version_is_the_projects():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    assert succeed("--version").stdout == f"riskbrief {project['version']}\n"


def test_linux_on_arm_is_told_where_to_get_quarto(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "tools_folder", lambda: tmp_path)
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RunError, match=r"no Quarto for Linux on Arm.*quarto\.org"):
        install.find_quarto.__wrapped__()


def test_a_render_removes_the_folders_of_killed_runs_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for name in ("riskbrief-scratch-killed", "riskbrief-scratch-running", "riskbrief-0"):
        (tmp_path / name / "project").mkdir(parents=True)
    (tmp_path / "riskbrief-scratch-link").symlink_to("riskbrief-0")
    for name in ("riskbrief-scratch-killed", "riskbrief-0", "riskbrief-scratch-link"):
        os.utime(tmp_path / name, (0, 0), follow_symlinks=False)
    failing = install.Quarto(Path("/usr/bin/false"), "1.9.0")
    with (
        workspace(failing) as space,
        space.converting([""], html=True) as result,
        pytest.raises(RunError, match="fail"),
    ):
        result()
    kept = {"riskbrief-scratch-running", "riskbrief-0", "riskbrief-scratch-link"}
    assert {path.name for path in tmp_path.iterdir()} == kept
    assert (tmp_path / "riskbrief-0/project").is_dir()
