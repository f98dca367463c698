import csv
import io
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import msgspec
import pytest

from riskbrief.analysis.results import Table
from riskbrief.report import formats
from riskbrief.report.building.spreadsheet import as_csv
from riskbrief.report.cli import COMMANDS
from riskbrief.report.config import Config, read_config
from riskbrief.report.config.schema import TABLES
from tests.support.commands import invoke, succeed

BUILD = ("build", "--prices", "closes.csv", "--formats", "json")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[study]\ncost_ration = 5", "unknown setting study.cost_ration; did you mean cost_ratio?"),
        ("[report]\ncost_ratio = 5", "did you mean study.cost_ratio?"),
        ("[studdy]\nseed = 5", "did you mean study?"),
        ("[report]\npaper = 'leter'", "did you mean letter?"),
        ("[report]\nchapters = ['leage']", "did you mean league?"),
        ("[study]\nloss_threshold = 0.01", "study.loss_threshold: expected float <= -0.0001"),
        ("[study]\nloss_threshold = nan", "study.loss_threshold"),
        ("[study]\nsplit = [0.8, 0.6]", "split must rise"),
        ("[study]\nneighbours = [0]", "study.neighbours[0]"),
        ("[study]\nseed = 'one'", "study.seed: expected int"),
        ("[report]\nlimit = 5", "needs a position"),
        ("[report]\naccent = 'red; }'", "report.accent"),
        ("[report]\nlogo = 'closes.csv'", "not the PNG, JPEG or SVG"),
        ("[report]\ntemplates = 'nowhere'", "does not exist"),
        ("[report\n", "not valid TOML"),
        ("[study]\nseed = " + "9" * 5000, "not valid TOML"),
        ("[[series]]\nprices = 'a.csv'", "needs an id"),
        ("#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_setting_is_named_with_the_nearest_right_one(here, text, words):
    Path("riskbrief.toml").write_text(text)
    result = invoke(*BUILD)
    assert (result.exit_code, words in result.stderr) == (2, True), result.stderr


def test_a_named_settings_file_must_exist(here):
    assert "absent.toml cannot be read" in invoke(*BUILD, "--config", "absent.toml").stderr


def test_paths_are_relative_to_the_settings_file_and_entries_override_tables(tmp_path):
    path = tmp_path / "desk.toml"
    text = "[report]\nposition = 1\ntitle = 'T'\n[[series]]\nid = 'A'\nprices = 'a.csv'\nreport.position = 2\n"
    path.write_bytes(f"{text}[[series]]\nid = 'B'\nimplied_vol = 'VXDCLS'".replace("\n", "\r\n").encode("utf-8-sig"))
    first, second = read_config(path).series()
    assert (first.data.prices, first.report.position, first.report.title) == (str(tmp_path / "a.csv"), 2, "T")
    assert (second.data.implied_vol, second.report.position) == ("VXDCLS", 1)


def test_a_fred_id_in_lower_case_still_picks_its_entry(tmp_path):
    (tmp_path / "desk.toml").write_text("[[series]]\nid = 'DJIA'\nreport.position = 2\n[[series]]\nid = 'SP500'")
    (chosen,) = read_config(tmp_path / "desk.toml").series(series="djia")
    assert chosen.report.position == 2


def test_init_explains_every_setting_changes_none_and_replaces_no_file(here):
    succeed("init")
    text = Path("riskbrief.toml").read_text()
    assert read_config(None).series() == [Config()]
    shown = tomllib.loads(re.sub(r"(?m)^# (\w+ = )", r"\1", text.partition("# To cover several")[0]))
    for name, table in TABLES.items():
        assert set(shown[name]) == {field.encode_name for field in msgspec.structs.fields(table)}
    assert invoke("init").exit_code == 2
    assert Path("riskbrief.toml").read_text() == text


@pytest.mark.parametrize("command", [command.__name__ for command in COMMANDS])
def test_every_command_has_help_with_an_example_and_the_common_options(command):
    text = succeed(command, "--help").stdout
    assert all(words in text for words in (f"Example: riskbrief {command}", "--out", "--config"))


def test_a_run_with_nothing_to_do_loads_no_heavy_library(here):
    succeed(*BUILD)
    heavy = "{'numpy', 'pandas', 'matplotlib'} & set(sys.modules)"
    code = f"import atexit, sys; atexit.register(lambda: print({heavy})); from riskbrief.report.cli import main; main()"
    for arguments in (BUILD, ["status"]):
        done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True)
        assert done.stdout.endswith("set()\n")


def test_status_and_the_index_list_every_edition(here):
    assert "no edition" in succeed("status").stdout
    for day in (27, 28):
        succeed(*BUILD, "--as-of", f"2024-06-{day}", "--series", "<b>&")
    assert "up to date" in succeed("status", "--as-of", "2024-07-01").stdout
    assert (
        "stale: its last close, of 2024-06-28, is 3 trading days behind"
        in succeed("status", "--as-of", "2024-07-03").stdout
    )
    page = Path("editions/index.html").read_text()
    links = set(re.findall(r'href="([^"]+json)"', page))
    assert len(links) == 2
    assert all(Path("editions", link).exists() for link in links)
    assert "<b>&" not in page
    assert len(re.search(r'points="([^"]+)"', page)[1].split()) == 2


def test_a_table_reads_back_as_the_csv_module_would_have_written_it():
    columns = {"a,b": ['say "x"', "two\nlines", "null", ""], "flag": [True, None, False, 1], "x": [1e-9, None, 3, 1e22]}
    for table in (Table((), columns), Table((), {"x": columns["x"] * 3000}), Table((), {"x": []})):
        heading, *rows = csv.reader(io.StringIO(as_csv(table).decode(), newline=""))
        assert heading == list(table.columns)
        assert [float(row[-1]) if row[-1] else None for row in rows] == table["x"]
        if "flag" in heading:
            assert [row[:2] for row in rows] == [['say "x"', "True"], ["two\nlines", ""], ["null", "False"], ["", "1"]]


def test_text_that_a_spreadsheet_would_run_stays_text_and_negative_numbers_stay_numbers():
    table = Table(("=name",), {"=name": ["=1+1", "@SUM(A1)", "-x", "é, ü"], "value": [-1.5, None, 2, 0.1]})
    assert as_csv(table).decode() == "'=name,value\n'=1+1,-1.5\n'@SUM(A1),\n'-x,2\n\"é, ü\",0.1\n"


def test_numbers_have_real_minus_signs_and_no_negative_zero():
    assert [formats.percent(value, 1) for value in (-0.0123, -0.00001, None)] == ["−1.2%", "0.0%", "–"]
    assert [formats.p_value(value) for value in (0.0004, 0.0496, 0.46)] == ["<0.001", "0.049", "0.46"]
    assert formats.plain(1e10) == "10,000,000,000"
