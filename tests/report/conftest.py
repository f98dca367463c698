import shutil

import pytest

from tests.support.markets import invented_prices, write_csv


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder but for closes.csv: 400 invented closes that end on Friday 28 June 2024."""
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "closes.csv", invented_prices(400), "SP500")
    return tmp_path


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
