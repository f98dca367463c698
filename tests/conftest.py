import os

import pytest

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the program; set before numpy loads
os.environ["RISKBRIEF_CORES"] = "1"  # the tests run side by side already; those of workers ask for more
for secret in ("FRED_API_KEY", "RISKBRIEF_SMTP_PASSWORD", "RISKBRIEF_SMTP_CLIENT_SECRET"):
    os.environ.pop(secret, None)
# A test that forgets its own server meets a closed port, never FRED.
os.environ["RISKBRIEF_FRED_URL"] = "http://127.0.0.1:9"


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    os.environ["RISKBRIEF_CACHE"] = str(tmp_path_factory.mktemp("fits"))


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipped, where none may be: {report.longrepr[2]}"
    return report
