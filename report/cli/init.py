"""`riskbrief init`."""

from riskbrief.analysis.errors import InputError
from riskbrief.report.cli.options import DEFAULT_OUT, ConfigPath, Out
from riskbrief.report.config import DEFAULT_FILE


def init(out: Out = DEFAULT_OUT, config: ConfigPath = None) -> None:
    """Write a settings file with every setting explained. It never replaces one.

    Example: riskbrief init --config riskbrief.toml
    """
    from riskbrief.report.config.example import commented_settings

    path, text = config or DEFAULT_FILE, commented_settings()
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} already exists; move it away, or name another file with --config") from None
    print(path)
