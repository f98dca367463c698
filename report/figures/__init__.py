"""Charts, one module per chapter. They draw what the results hold, and calculate nothing."""

import os

from riskbrief.report.folders import tools_folder

# Set before matplotlib loads, because HOME may be unusable.
os.environ["MPLCONFIGDIR"] = str(tools_folder() / "matplotlib")
