"""How slow fits get done. The caller may cache them or spread them over cores; the numbers are the same."""

from collections.abc import Callable, Sequence
from typing import Any

from riskbrief.analysis.arrays import Arrays

Job = tuple[Any, ...]


class Fitter:
    """Does every job here and now. `report` passes in a subclass with a cache, workers and a progress bar."""

    def fit(self, function: Callable[..., Arrays], jobs: Sequence[Job], *, label: str) -> list[Arrays]:
        """`function(*job)` for each job.

        The function is pure and stands at module level. A job holds only numeric arrays, numbers, text and tuples of
        them: its content is the cache key, so pass no more than the fit needs.
        """
        return [function(*job) for job in jobs]
