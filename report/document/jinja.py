"""Jinja environments in which every inserted value stays text."""

import string
from collections.abc import Mapping
from typing import Literal

from jinja2 import ChoiceLoader, DictLoader, FileSystemLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from report import formats
from report.document.parts import as_text
from report.folders import TEMPLATES

# As numeric entities, punctuation means nothing to Markdown, to Quarto's shortcodes, to Typst or to HTML.
_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in string.punctuation}
_FILTERS = (
    *(formats.number, formats.percent, formats.plain, formats.level, formats.p_value, formats.money),
    *(formats.day, formats.long_day, formats.counted, formats.listing),
)


def _as_markdown(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    # The edges are kept, for templates that insert a piece of a sentence.
    return Markup(as_text(f"|{value}|")[1:-1].translate(_ENTITIES))


def environment(
    language: Literal["markdown", "html", "text"], overrides: Mapping[str, str] | None = None
) -> SandboxedEnvironment:
    """Sandboxed, because `verify` runs the overriding templates that an edition brings with it."""
    jinja = SandboxedEnvironment(
        loader=ChoiceLoader([DictLoader(overrides or {}), FileSystemLoader(TEMPLATES)]),
        undefined=StrictUndefined,
        autoescape=language != "text",
        finalize=_as_markdown if language == "markdown" else None,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    jinja.filters |= {function.__name__: function for function in _FILTERS} | {"text": as_text}
    return jinja
