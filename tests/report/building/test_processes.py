import os
import signal
from concurrent.futures.process import BrokenProcessPool

import pytest

from riskbrief.report.building.processes import interruptible, process_pool


def interrupted():
    os.kill(os.getpid(), signal.SIGINT)
    return "a whole reply"


def test_ctrl_c_ends_a_worker_during_long_work_and_never_during_its_reply():
    with process_pool(1, fork=True) as pool:
        assert pool.submit(interrupted).result() == "a whole reply"
        with pytest.raises(BrokenProcessPool):
            pool.submit(interrupted_in_long_work).result()


def interrupted_in_long_work():
    with interruptible():
        return interrupted()
