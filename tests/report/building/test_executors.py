import os
import signal
import subprocess
import sys
import threading
from concurrent.futures.process import BrokenProcessPool

import pytest

from riskbrief.report.building.executors import local_executor
from tests.support.commands import files_of, finish, start

# A script of its own, since only a process with no other thread forks.
KILLED_WHILE_REPLYING = """
import os, signal
from multiprocessing.connection import Connection
from riskbrief.report.building.executors import local_executor

def long_result():
    def send_half(self, content):
        if len(content) > 4096:  # a pipe takes a shorter write whole or not at all
            send(self, content[: len(content) // 2])
            os.kill(os.getpid(), signal.SIGKILL)
        send(self, content)

    send, Connection._send = Connection._send, send_half
    return bytes(5_000_000)

with local_executor(2) as executor:
    print(len(executor.run(long_result)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_no_reply_is_long_enough_for_a_worker_to_die_halfway_through_it():
    run = subprocess.run([sys.executable, "-c", KILLED_WHILE_REPLYING], capture_output=True, text=True, timeout=60)
    assert run.stdout == "5000000\n", run.stderr


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_worker_that_dies_ends_the_work_with_an_error(number):
    with local_executor(2) as executor, pytest.raises(BrokenProcessPool):
        executor.run(signal.raise_signal, number)


def test_nothing_is_forked_beside_a_thread(monkeypatch):
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("forked"))
    done = threading.Event()
    threading.Thread(target=done.wait).start()
    try:
        with local_executor(2) as executor:
            assert list(executor.map(pow, [(2, n) for n in range(40)])) == [2**n for n in range(40)]
            assert executor.run(os.getpid) != os.getpid()
    finally:
        done.set()


def test_the_number_of_cores_changes_no_byte(here):
    for cores in "12":
        environment = {"RISKBRIEF_CORES": cores, "RISKBRIEF_CACHE": f"cache-{cores}"}
        finish(start("build", "--prices", "closes.csv", "--formats", "html", "--out", cores, **environment))
    assert files_of(here / "1/SP500/2024-06-28") == files_of(here / "2/SP500/2024-06-28")
