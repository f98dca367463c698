import subprocess
import sys

# In a fresh process, so that the imports count too. Quarto is another program, and is left out.
IN_PROCESS = """
import gc, logging, os, signal, threading
import matplotlib
from matplotlib.font_manager import FontProperties, fontManager

def state():
    logger = logging.getLogger("riskbrief")
    font = fontManager.findfont(FontProperties(family=["Source Sans Pro", "DejaVu Sans"], size=8.5))
    return (
        dict(os.environ), dict(matplotlib.rcParams.copy().items()), list(fontManager.ttflist), font, gc.get_threshold(),
        signal.getsignal(signal.SIGINT), list(logger.handlers), logger.level, threading.active_count(),
    )

matplotlib.rcParams.update({"font.size": 31, "backend": "svg"})
before = state()

from riskbrief.report.building.steps import analyse, render
from riskbrief.report.editions.request import BuildRequest
from riskbrief.report.quarto import render as quarto
from tests.support.markets import inputs_of, invented_prices

quarto.render_documents = lambda wanted, draw, *_: draw() and {}
request = BuildRequest(inputs_of(invented_prices(400)))
chart = render(request, analyse(request.inputs), ["html"], None).files["figures/recent-days.svg"]
assert b"8.5px" in chart and b"Source Sans Pro" in chart and b"31px" not in chart
assert state() == before
"""


def test_analysing_and_rendering_change_no_global_state_and_ignore_the_callers_style(request):
    run = subprocess.run(
        [sys.executable, "-c", IN_PROCESS], cwd=request.config.rootpath, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
