"""`riskbrief setup`."""

from riskbrief.report.cli.options import DEFAULT_OUT, ConfigPath, Out
from riskbrief.report.config import read_config


def setup(out: Out = DEFAULT_OUT, config: ConfigPath = None) -> None:
    """Find or install Quarto now, rather than at the first build.

    Example: riskbrief setup
    """
    from riskbrief.report.quarto.install import find_quarto

    quarto = find_quarto(read_config(config).common.report.quarto)
    print(f"Quarto {quarto.version}: {quarto.path}")
