"""Jinja environments in which every inserted value stays text."""

import string
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

import jinja2
from jinja2 import ChoiceLoader, DictLoader, Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from riskbrief.report import formats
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


class _BytecodeCache(FileSystemBytecodeCache):
    def get_source_checksum(self, source: str) -> str:
        """Jinja compiles the results of filters in, so other code must not find this bytecode."""
        return super().get_source_checksum(source + jinja2.__version__ + package_digest("report"))

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a full disk must not stop the operator's alert
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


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
        bytecode_cache=_BytecodeCache(str(tools_folder() / "jinja"), f"{kind.__name__}-{language}-%s"),
    )
    jinja.filters |= {function.__name__: function for function in _FILTERS} | {"text": as_text}
    return jinja
