"""The settings file: what it may hold, how it is read, and the words for its slips and its commented example."""

from riskbrief.report.config.file import DEFAULT_FILE, ConfigFile, read_config
from riskbrief.report.config.schema import Config

__all__ = ["DEFAULT_FILE", "Config", "ConfigFile", "read_config"]
