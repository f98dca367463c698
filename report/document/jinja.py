"""Jinja environments in which every inserted value stays text."""

import string
from collections.abc import Mapping
from typing import Literal

import jinja2
from jinja2 import BytecodeCache, ChoiceLoader, DictLoader, Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from riskbrief.report import formats
from riskbrief.report.cache import Cache
from riskbrief.report.document.parts import as_text
from riskbrief.report.folders import TEMPLATES, tools_folder
from riskbrief.report.version import package_digest

# As numeric entities, punctuation means nothing to Markdown, to Quarto's shortcodes, to Typst or to HTML.
_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in string.punctuation}
_FILTERS = (
    *(formats.number, formats.percent, formats.plain, formats.level, formats.p_value, formats.money),
    *(formats.day, formats.long_day, formats.month, formats.spelt, formats.counted, formats.listing),
)


def _as_markdown(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    # The edges are kept, for templates that insert a piece of a sentence.
    return Markup(as_text(f"|{value}|")[1:-1].translate(_ENTITIES))


class _Compiled(BytecodeCache):
    """Compiling the templates takes several times as long as filling them."""

    def __init__(self, kind: str) -> None:
        self.cache, self.prefix = (
            Cache(tools_folder() / "templates"),
            f"{kind}-{jinja2.__version__}-{package_digest('report')[:16]}",
        )

    def load_bytecode(self, bucket: Bucket) -> None:
        if content := self.cache.get(f"{self.prefix}-{bucket.key}"):
            bucket.bytecode_from_string(content)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.cache.put(f"{self.prefix}-{bucket.key}", bucket.bytecode_to_string())
        self.cache.prune()


def environment(
    language: Literal["markdown", "html", "text"], overrides: Mapping[str, str] | None = None
) -> Environment:
    # A user's templates need none of Python's internals, so they get a sandbox.
    kind = SandboxedEnvironment if overrides else Environment
    jinja = kind(
        loader=ChoiceLoader([DictLoader(overrides or {}), FileSystemLoader(TEMPLATES)]),
        undefined=StrictUndefined,
        autoescape=language != "text",
        finalize=_as_markdown if language == "markdown" else None,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=_Compiled(f"{kind.__name__}-{language}"),
    )
    jinja.filters |= {function.__name__: function for function in _FILTERS} | {"text": as_text}
    return jinja
