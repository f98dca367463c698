"""The FRED client."""

from report.sources.request import FredSettings


class Fred:
    def __init__(self, settings: FredSettings) -> None:
        self._settings = settings
