import pytest

from tests.support.markets import invented_prices, write_csv


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder but for closes.csv: 400 invented closes that end on Friday 28 June 2024."""
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "closes.csv", invented_prices(400), "SP500")
    return tmp_path
