"""The one failure that the analysis blames on its input."""


class InputError(Exception):
    """The data, the settings or the usage is wrong. The message is one line that names the cause."""
