"""A change in a series' log returns, and its causes, as shares of value or as money."""

from collections.abc import Callable

from riskbrief.analysis.changes.causes import Move

Convert = Callable[[float, float | None], float]
_LEAST_STEP = 1e-6  # of a log return, over which a slope is taken


def converted(move: Move, convert: Convert, old: float | None, new: float | None) -> Move:
    """Convert the ends with the `old` and the `new` position. The causes keep their proportions, and still add up.

    What a change of the position itself adds, averaged over both ends, goes to the settings.
    """

    def mean(loss: float) -> float:
        return (convert(loss, old) + convert(loss, new)) / 2

    step = move.change if abs(move.change) > _LEAST_STEP else _LEAST_STEP
    slope = (mean(move.old + step) - mean(move.old)) / step
    causes = {cause: slope * part for cause, part in move.causes.items()}
    resized = sum(convert(loss, new) - convert(loss, old) for loss in (move.old, move.new)) / 2
    causes["settings"] = causes.get("settings", 0.0) + resized
    before, after = convert(move.old, old), convert(move.new, new)
    return Move(before, after, after - before, causes)
