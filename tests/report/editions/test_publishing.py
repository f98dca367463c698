"""Every edition stays whole, and the next run works, whatever happens to a build."""

import errno
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest

from riskbrief.report.building import steps
from riskbrief.report.editions.store import EditionStore, folder_name
from tests.support.commands import finish, invoke, start, succeed

BUILD = ("build", "--prices", "closes.csv", "--formats", "json")
STORE = EditionStore(Path("editions/SP500"))
WRITES = {"open", "os.mkdir", "os.rename", "os.symlink", "os.remove", "os.rmdir"}


def assert_whole():
    assert not any(STORE.find(name).damage() for name in STORE.names())
    assert (STORE.folder / "latest").resolve().name in STORE.names()


def build_until(moment, mishap):
    """Build in a child process that meets a mishap at its nth step on the editions' disk. False if it never does."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    steps, status = [], 99

    def watch(event, arguments):
        # One table stands for them all.
        if event in WRITES and re.search(r"editions(?!.*tables/(?!01_))", str(arguments[:2])):
            steps.append(event)
            if len(steps) >= moment:
                mishap(event, arguments)

    try:
        sys.addaudithook(watch)
        status = invoke(*BUILD).exit_code
    finally:
        os._exit(status)


def kill(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk(event, arguments):
    if event in ("os.mkdir", "os.symlink") or (event == "open" and arguments[2] & os.O_CREAT):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize(("mishap", "failure", "stride"), [(kill, -signal.SIGKILL, 1), (fill_the_disk, 1, 4)])
def test_a_mishap_at_any_step_leaves_every_edition_whole(here, monkeypatch, mishap, failure, stride):
    succeed(*BUILD, "--as-of", "2024-06-27")
    shutil.copytree("editions", "yesterday", symlinks=True)
    succeed(*BUILD)
    analysis = steps.analyse(STORE.latest().inputs)
    monkeypatch.setattr(steps, "analyse", lambda *_: analysis)
    for moment in range(1, 1000, stride):
        shutil.rmtree("editions")
        shutil.copytree("yesterday", "editions", symlinks=True)
        status = build_until(moment, mishap)
        assert status in (0, failure)
        assert_whole()
        succeed(*BUILD)
        assert STORE.names() == ["2024-06-27", "2024-06-28"]
        assert (STORE.folder / "latest").resolve().name == "2024-06-28"
        assert "2024-06-28" in Path("editions/index.html").read_text()
        if status == 0:
            break
    assert 20 < moment < 900


def test_four_builds_at_once_make_one_edition(here):
    for process in [start(*BUILD) for _ in range(4)]:
        finish(process)
    assert STORE.names() == ["2024-06-28"]
    assert_whole()


def test_a_copied_folder_in_place_of_the_latest_link_is_put_right(here):
    succeed(*BUILD, "--out", "first")
    shutil.copytree("first", "editions")  # follows links
    succeed(*BUILD)
    assert (STORE.folder / "latest").readlink() == Path("2024-06-28")


def test_revisions_are_ordered_by_number_and_found_by_name(tmp_path):
    for name in ("2024-06-28.r10", "2024-06-28", "2024-06-28.r2", "2024-06-27", "diffs"):
        (tmp_path / name).mkdir()
    store = EditionStore(tmp_path)
    assert store.names() == ["2024-06-27", "2024-06-28", "2024-06-28.r2", "2024-06-28.r10"]
    found = [store.find(wanted).name for wanted in (None, "2024-06-28", "2024-06-28.r1", "2024-06-27")]
    assert found == ["2024-06-28.r10", "2024-06-28.r10", "2024-06-28", "2024-06-27"]


@pytest.mark.parametrize(
    "series", ["../up", "/etc", "a/b", ".", "..", "_history", "index.html", "é" * 100, "-rf", "^GSPC"]
)
def test_any_series_name_gives_a_plain_folder_of_its_own(series):
    name = folder_name(series)
    assert name[0].isalnum()
    assert name.replace("-", "").isalnum()
    assert name != folder_name(series + " ")


def test_ordinary_names_are_their_own_folders():
    assert [folder_name(name) for name in ("SP500", "BRK.B", "Zürich-20")] == ["SP500", "BRK.B", "Zürich-20"]
