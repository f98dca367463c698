"""Page one's block on what changed since the last report."""

from analysis.context import Context
from analysis.results import Chapter


def compute(context: Context) -> Chapter:
    return Chapter(missing="there is no earlier edition to compare with")
