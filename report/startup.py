"""What the command line and its workers do first, before numpy loads. No other module changes global state."""

import atexit
import gc
import os
from contextlib import suppress

from riskbrief.report.errors import RunError
from riskbrief.report.folders import tools_folder
from riskbrief.report.terminal import start_logging


def prepare_process() -> None:
    # Sums split over threads round differently, and the work is already spread over processes.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"
    gc.set_threshold(50_000)  # the results are many small objects and few cycles, so frequent collections find nothing
    atexit.register(gc.freeze)  # the collections at exit take a tenth of a second, to free what the system frees anyway
    with suppress(RunError):  # matplotlib's own choice of folder depends on HOME, which may be unusable
        os.environ["MPLCONFIGDIR"] = str(tools_folder() / "matplotlib")
    start_logging()
