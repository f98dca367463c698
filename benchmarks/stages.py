"""The stages of one edition's build, one after another. Usage: python -m benchmarks.stages EDITION CACHE"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"| {name} | {time.perf_counter() - start:.2f} |")


def main(edition: Path, cache: Path) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    print("| Stage | Seconds |\n|---|--:|")
    with stage("Imports for the numbers"):
        from riskbrief.analysis.analyse import analyse
        from riskbrief.analysis.context import Context
        from riskbrief.analysis.layouts import LAYOUTS
        from riskbrief.analysis.models import MODELS
        from riskbrief.analysis.walk_forward import model_named
        from riskbrief.report.building.fitter import CachingFitter
        from riskbrief.report.building.spreadsheet import table_files
        from riskbrief.report.cache import Cache
        from riskbrief.report.editions.edition import Edition

        list(map(model_named, MODELS))
    context = Context(Edition(edition).inputs, CachingFitter(Cache(cache)))
    with stage("Walk-forward"):
        _ = context.forecasts
    for name in reversed(LAYOUTS[context.kind].chapters):  # page one, which draws on the others, last
        with stage(f"Chapter {name}"):
            context.chapter(name)
    results = analyse(context)
    with stage("CSV tables"):
        table_files(results)
    with stage("Imports for the documents"):
        from riskbrief.report.document.compose import compose
        from riskbrief.report.figures.export import draw_chapter
        from riskbrief.report.quarto.install import find_quarto
        from riskbrief.report.quarto.render import render_document
    with stage("Figures"):
        charts = {name: svg for chapter in results.chapters for name, svg in draw_chapter(results, chapter).items()}
    with stage("Templates"):
        document = compose(results)
    with stage("Quarto and Typst"):
        render_document(document, charts, ["html", "pdf"], find_quarto())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
