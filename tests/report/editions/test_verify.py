import json
import shutil
from pathlib import Path

import jsonschema
import msgspec
import pytest

from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.results import Results
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.manifest import sha256
from tests.support.commands import finish, invoke, start, succeed
from tests.support.fred_server import FredServer
from tests.support.markets import invented_prices, write_csv

ROOT = Path(__file__).parents[3]
STORED = Path(__file__).with_name("format-1")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    closes = write_csv(folder / "closes.csv", invented_prices(400))
    succeed("build", "--prices", closes, "--series", "SP500", "--formats", "json", "--out", folder)
    closes.unlink()
    return folder / "SP500/2024-06-28"


@pytest.fixture
def edition(built, tmp_path):
    return shutil.copytree(built, tmp_path / "copy")


def rewrite(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def forge(edition, factor, **tools):
    """Change a number, and the manifest to match."""

    def scale(results):
        results["chapters"]["summary"]["values"]["var_95"] *= factor

    def cover_up(manifest):
        manifest["files"]["results.json"] = sha256((edition / "results.json").read_bytes())
        manifest["tools"] |= tools

    rewrite(edition / "results.json", scale)
    rewrite(edition / "manifest.json", cover_up)


def test_a_moved_edition_verifies_from_its_inputs_alone_and_uses_no_cache(edition, monkeypatch, tmp_path):
    monkeypatch.setenv("RISKBRIEF_CACHE", str(tmp_path / "cache"))
    assert "verified: the hashes hold" in succeed("verify", edition).stdout
    assert not (tmp_path / "cache").exists()


def test_altered_missing_and_added_files_are_each_named(edition):
    (edition / "tables/01_prices.csv").write_text("date,close\n")
    (edition / "tables/forecasts.csv").unlink()
    (edition / "report.pdf").write_text("not ours")
    result = invoke("verify", edition)
    assert result.exit_code == 1
    for line in ("tables/01_prices.csv was altered", "tables/forecasts.csv is missing", "report.pdf was added"):
        assert line in result.stdout


@pytest.mark.parametrize(
    ("factor", "tools", "status", "words"),
    [
        (1.1, {}, 1, ["altered", "results.chapters.summary.values.var_95 differs"]),
        (1 + 1e-9, {}, 1, ["altered", "results.json differs in its bytes"]),
        (1 + 1e-9, {"processor": "other"}, 0, ["verified up to last digits", "another processor"]),
        (1 + 1e-9, {"numpy": "1.0"}, 0, ["other tool versions", "numpy: built with 1.0"]),
        (1.1, {"numpy": "1.0"}, 1, ["not reproduced", "var_95 differs"]),
    ],
)
def test_a_rebuild_tells_forgery_from_tools_and_processors(edition, factor, tools, status, words):
    forge(edition, factor, **tools)
    result = invoke("verify", edition)
    assert result.exit_code == status
    assert all(word in result.stdout for word in words), result.stdout


def test_an_edition_verifies_on_a_processor_that_rounds_differently(tmp_path):
    """OpenBLAS is made to use its kernels for an old processor, without fused multiply-add, where it has them."""
    # Networks in single precision diverge on these closes, but not on every series.
    write_csv(tmp_path / "closes.csv", invented_prices(2500))
    finish(
        start(
            "build",
            "--series",
            "SP500",
            "--prices",
            "closes.csv",
            "--formats",
            "json",
            cwd=tmp_path,
            OPENBLAS_CORETYPE="Nehalem",
        )
    )
    assert "verified" in succeed("verify", tmp_path / "editions/SP500/latest").stdout


def test_a_changed_claim_in_the_manifest_is_found(edition):
    rewrite(edition / "manifest.json", lambda manifest: manifest["headline"].update(var_99=0.5))
    result = invoke("verify", edition)
    assert (result.exit_code, "manifest.headline.var_99 differs" in result.stdout) == (1, True)


@pytest.mark.parametrize("command", ["verify", "send"])
def test_a_newer_format_is_refused_by_name(edition, command):
    (edition / "manifest.json").write_text('{"format": 2}')
    (edition.parent / "mail.toml").write_text("[mail]\ndrop = 'drop'")
    result = invoke(command, edition, "--config", edition.parent / "mail.toml", "--out", edition.parent / "out")
    assert (result.exit_code, f"{edition} has format 2" in result.stderr) == (2, True)


def test_an_edition_of_another_release_opens_and_verifies(edition):
    """That release had a setting that this one has dropped, and lacked a chapter, and so its fingerprint differs."""

    def as_it_stored(content):
        content["settings"]["study"]["dropped"] = 1
        content.get("chapters", {}).pop("method", None)

    def hashed(manifest):
        manifest["files"] = {name: sha256((edition / name).read_bytes()) for name in manifest["files"]}
        manifest |= {"fingerprint": "other", "tools": manifest["tools"] | {"code": "other"}}

    for name in ("inputs/inputs.json", "results.json", "manifest.json"):
        rewrite(edition / name, as_it_stored)
    rewrite(edition / "manifest.json", hashed)
    assert Edition(edition).results.settings == Edition(edition).inputs.settings
    assert "the numbers agree" in succeed("verify", edition).stdout


def test_other_numbers_of_another_release_are_intact_but_a_changed_claim_is_not(edition):
    def as_it_computed(manifest):
        manifest["headline"]["var_95"] *= 1.1

    forge(edition, 1.1, riskbrief="0.0.9")
    result = invoke("verify", edition)
    assert (result.exit_code, "manifest.headline differs from results.json" in result.stdout) == (1, True)
    rewrite(edition / "manifest.json", as_it_computed)
    said = succeed("verify", edition).stdout
    assert ("intact" in said, "riskbrief 0.0.9 built it" in said, "altered" in said) == (True, True, False)


def test_an_edition_of_release_0_1_is_never_called_altered():
    said = succeed("verify", STORED / "INVENTED/2024-06-27").stdout
    assert ("riskbrief 0.1.0" in said, "altered" in said) == (True, False)


def test_the_results_follow_the_published_schema(built):
    published = json.loads((ROOT / "docs/results.schema.json").read_text())
    assert published == json.loads(msgspec.json.encode(msgspec.json.schema(Results))), "run `make schema`"
    results = json.loads((built / "results.json").read_text(), parse_constant=pytest.fail)
    jsonschema.validate(results, published)
    for chapter in results["chapters"].values():
        assert {name for name, value in chapter["values"].items() if value is None} == set(chapter["undefined"])
        for table in (each for each in chapter["tables"].values() if not each["csv_only"]):
            assert {name for name, cells in table["columns"].items() if None in cells} == set(table["undefined"])
            keys = list(zip(*(table["columns"][name] for name in table["key"]), strict=True))
            assert len(set(keys)) == len(keys)


def test_what_format_1_stored_still_opens_and_is_built_upon(here):
    """The folder holds an edition and a price history of invented closes. It is never regenerated after a release."""
    shutil.copytree(STORED, "editions")
    old = Edition(Path("editions/INVENTED/2024-06-27"))
    assert old.damage() == []
    assert old.request().inputs.prices.closes == invented_prices(400).closes[:-1]
    assert old.results.chapters["summary"].values["var_99"] == old.manifest.headline["var_99"]
    assert "2024-06-27" in succeed("status").stdout
    with FredServer() as fred:
        recent = invented_prices(400)
        fred.serve("INVENTED", Prices(recent.dates[-50:], recent.closes[-50:]))
        succeed("build", "--series", "INVENTED", "--as-of", "2024-06-28", "--formats", "json")
    new = Edition(Path("editions/INVENTED/2024-06-28"))
    assert new.inputs.prices == recent
    assert [(each.date.day, each.loss_threshold) for each in new.inputs.issued] == [(26, -0.01), (27, -0.01)]
    assert new.results.chapters["summary"].values["last_var_99"] == old.manifest.headline["var_99"]
    assert "VaR" in succeed("diff").stdout
