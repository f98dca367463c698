"""Which code and tools an edition is built with."""

import hashlib
import os
import platform
from functools import cache
from pathlib import Path

import msgspec

SOURCES = (".py", ".j2", ".typ", ".css", ".html", ".yml", ".js", ".lua", ".json")  # the last for the network's weights


@cache
def package_digest(package: str) -> str:
    """Hash a package by its content, so that neither file times nor the place of installation matter."""
    root = Path(__file__).parent.parent / package
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for path in sorted(Path(folder, name) for name in names if name.endswith(SOURCES)):
            digest.update(f"{path.relative_to(root)}\0".encode() + path.read_bytes() + b"\0")
    return digest.hexdigest()


def code_digest() -> str:
    packages = ("analysis", "report", "templates")
    return hashlib.sha256("".join(map(package_digest, packages)).encode()).hexdigest()[:16]


@cache
def _arithmetic() -> str:
    """Processors round differently in their last digits. The same sums on two that agree give the same digest."""
    import numpy as np

    sample = np.random.default_rng(0).random((96, 96))
    sums = [f(sample) for f in (np.exp, np.log, np.tanh, np.sin, np.cov)]
    # Large products, small ones and those with a vector each have their own kernels.
    for part in (sample[:, :width] for width in (1, 5, 33, 96)):
        sums += [part.T @ part[::-1], part @ part[0], sample[0] @ part, part[:, 0] @ sample[0]]
    sums += [np.dot(row, sample[0]) for row in sample]
    return hashlib.sha256(b"".join(each.tobytes() for each in sums)).hexdigest()[:8]


@cache
def numerical_tools() -> dict[str, str]:
    """Return the versions of all that can change a fitted number, besides riskbrief's own code."""
    import numpy as np
    import scipy

    return {
        "python": platform.python_version(),
        "numpy": np.__version__,
        "scipy": scipy.__version__,
        "processor": f"{platform.machine()}-{_arithmetic()}",
    }


def release() -> str:
    from importlib.metadata import version

    return version("riskbrief")


def analysis_tools() -> dict[str, str]:
    return {"riskbrief": release(), "msgspec": msgspec.__version__, "code": code_digest()} | numerical_tools()


def rendering_tools(quarto_version: str) -> dict[str, str]:
    from importlib.metadata import version

    return {name: version(name) for name in ("matplotlib", "jinja2", "fonttools")} | {"quarto": quarto_version}


def workbook_tools() -> dict[str, str]:
    import zlib
    from importlib.metadata import version

    return {name: version(name) for name in ("jinja2", "xlsxwriter")} | {"zlib": zlib.ZLIB_RUNTIME_VERSION}
