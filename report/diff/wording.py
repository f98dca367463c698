"""Compare two texts: mark the words that differ, and judge whether the difference is material."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from riskbrief.report.document.model import Span
from riskbrief.report.formats import MONTHS, WEEKDAYS

Item = TypeVar("Item")

MATERIAL = 0.1  # the move of a number that is material, as a share of the larger of the two
ALIKE = 0.5  # from this share of words in common, two texts are one that was reworded

_MONTH = "|".join([*MONTHS, *(month[:3] for month in MONTHS)])
_DATE = rf"(?:(?:{'|'.join(WEEKDAYS)})\s)?(?:\d\d?\s)?(?:{_MONTH})\s\d{{4}}|\d{{4}}-\d\d-\d\d"
_TOKEN = re.compile(
    rf"(?P<reference>(?:Table|Figure)\s\d+)|(?P<date>{_DATE})|(?P<number>[−+<]?\d+(?:,\d{{3}})*(?:\.\d+)?%?)"
    r"|\w+(?:[-’][^\W\d]+)*|\s+|."
)


def skeleton(text: str) -> tuple[str, ...]:
    """Return the words, with the kind of each date, number and reference in its place."""
    return tuple(token.lastgroup or token[0] for token in _TOKEN.finditer(text) if not token[0].isspace())


def _compared(text: str) -> list[str]:
    """A reference that was only renumbered is no change."""
    return ["Table" if token.lastgroup == "reference" else token[0] for token in _TOKEN.finditer(text)]


def differs(old: str, new: str) -> bool:
    return old != new and _compared(old) != _compared(new)


def _numbers(text: str) -> Iterator[tuple[float, float]]:
    """Yield each number, and how far rounding alone can move it. A count is exact."""
    for printed in (token[0] for token in _TOKEN.finditer(text) if token.lastgroup == "number"):
        digits = printed.replace(",", "").replace("−", "-").strip("<%")
        decimals = len(digits.partition(".")[2])
        yield float(digits), 1.5 * 10**-decimals if decimals or printed.endswith("%") else 0


def is_material(old: str, new: str, least: float) -> bool:
    """Whether a word changed, or a number moved by the share `least` and by more than its last digit."""
    return skeleton(old) != skeleton(new) or any(
        abs(after - before) > rounding and abs(after - before) >= least * max(abs(before), abs(after))
        for (before, rounding), (after, _) in zip(_numbers(old), _numbers(new), strict=True)
    )


def likeness(old: str, new: str) -> float:
    return SequenceMatcher(None, skeleton(old), skeleton(new), autojunk=False).ratio()


def marked(old: str, new: str) -> list[Span]:
    """Return the two texts as one. Changes that only a space or a mark parts are joined, so that they read on."""
    before, after = ([token[0] for token in _TOKEN.finditer(text)] for text in (old, new))
    steps = SequenceMatcher(None, _compared(old), _compared(new), autojunk=False).get_opcodes()
    spans: list[Span] = []
    was = now = ""
    for index, (step, old_from, old_to, new_from, new_to) in enumerate(steps):
        text = "".join(after[new_from:new_to])
        if step == "equal" and (re.search(r"\w|·", text) or index in (0, len(steps) - 1)):
            spans += [Span("old", was), Span("new", now), Span("same", text)]
            was = now = ""
        else:
            was, now = was + "".join(before[old_from:old_to]), now + text
    return [span for span in (*spans, Span("old", was), Span("new", now)) if span.text]


def paired(
    old: Sequence[Item], new: Sequence[Item], *keys: Callable[[Item], Hashable]
) -> list[tuple[Item | None, Item | None]]:
    """Pair items by the first key, and those left over by the next. They come in the new order; None is for no partner.

    An item that only the old sequence has comes after the one that it followed there.
    """
    partners: dict[int, int] = {}  # the old place, by the new
    for key in keys:
        free: dict[Hashable, list[int]] = {}
        for place in sorted(set(range(len(old))) - set(partners.values())):
            free.setdefault(key(old[place]), []).append(place)
        for place, item in enumerate(new):
            if place not in partners and (waiting := free.get(key(item))):
                partners[place] = waiting.pop(0)
    taken = set(partners.values())

    def dropped_from(place: int) -> Iterator[tuple[Item, None]]:
        while place < len(old) and place not in taken:
            yield old[place], None
            place += 1

    pairs: list[tuple[Item | None, Item | None]] = [*dropped_from(0)]
    for place, item in enumerate(new):
        pairs += (
            [(old[partners[place]], item), *dropped_from(partners[place] + 1)] if place in partners else [(None, item)]
        )
    return pairs
