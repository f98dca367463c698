import re
from datetime import date

import pytest

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.book.holdings import read_holdings
from riskbrief.report.sources.book.positions import holdings_of
from riskbrief.report.sources.book.problems import Problems
from riskbrief.report.sources.book.settings import BookSettings
from riskbrief.report.sources.request import DataSettings
from tests.support.markets import shared


def real(name, **options):
    rows = read_holdings(shared(f"holdings/{name}"), DataSettings(**options), BookSettings())
    problems = Problems()
    holdings = holdings_of(rows, BookSettings(), "USD", problems)
    problems.stop_if_any(name)
    return rows, {each.position.instrument: each for each in holdings}


def test_arks_file():
    rows, held = real("ark_ARKK.csv", date_order="mdy")
    assert (len(held), rows[0].date) == (36, date(2024, 6, 4))
    assert sum(each.position.value for each in held.values()) == pytest.approx(6_187_522_185.65, abs=0.01)
    assert "GOLDMAN FS TRSY OBLIG INST 468" in held


def test_ishares_file():
    rows, held = real("ishares_IVV.csv")
    kinds = [each.position.kind for each in held.values()]
    assert [kinds.count(kind) for kind in ("security", "cash", "future")] == [503, 3, 1]
    assert sum(row.numbers["value"] for row in rows) == pytest.approx(305_606_258_188.73, abs=0.01)
    assert (held["ESM3"].position.value, rows[0].date) == (911_312_600, date(2023, 4, 6))


def test_spdrs_workbook():
    rows, held = real("spdr_SPY.xlsx")
    assert (len(held), rows[0].date, held["US DOLLAR"].position.kind) == (504, date(2024, 5, 10), "cash")
    assert sum(row.numbers["weight"] for row in rows) == pytest.approx(0.9994, abs=0.00005)


def test_schwabs_accounts():
    _, held = real("schwab_all_accounts_2020.csv")
    assert {name: (each.position.value, each.linear) for name, each in held.items()} == {
        "Cash & Cash Investments": (2000, True),
        "FNDA": (3830, True),
        "SCHA": (7897, True),
        "SMAL 04/01/2020 32.00 P": (1253, False),
    }


@pytest.mark.parametrize(
    "text",
    [
        "instrument,value\nS1,-400.5\nS0,600\nS0,400\n",
        "My fund\n\nTicker;Market Value (EUR)\nS0;1.000,00\nS1;-400,50\nTotal;599,50\n\nAll values are unaudited.\n",
        'Symbol\tValue\r\nS0\t"$1,000.00"\r\n\r\nS1\t(400.50)\r\n',
        "instrument,value\nS0,1000\nTotal long,1000\nS1,−400.5\nTotal short,−400.5\n,599.5\n",
        "instrument,weight\nS0,100%\nS1,-40.05%\n",
        "instrument,weight\nS0,1\nS1,-0.4005\n",
    ],
)
def test_ways_of_writing_one_book(load, text):
    positions = load(text, book={"nav": 1000}).today.positions
    assert {each.instrument: each.value for each in positions} == pytest.approx({"S0": 1000, "S1": -400.5})


def test_settings_name_the_columns_and_the_symbols(load):
    settings = {"columns": {"instrument": "Code", "quantity": "Stück"}, "symbols": {"first": "s0"}}
    (position,) = load("Code,Stück\nfirst,12\n", book=settings).today.positions
    assert (position.instrument, position.symbol, position.quantity) == ("first", "s0", 12)


def test_every_problem_is_named_at_once(load):
    text = (
        "instrument,quantity,kind,currency\nS0,1,,\nGONE,1,,\nLOST,2,,\nS1,1,option,\nS2,1,,HUF\nS3,1,future,\n"
        "S4,1,gadget,\nTYPO,,,\n"
    )
    with pytest.raises(InputError) as raised:
        load(text, currency="USD")
    lines = re.split(r"\. \(\d\) |\.$", str(raised.value))
    for cause, rows in {
        "No prices": "GONE (line 3), LOST (line 4)",
        "option": "S1 (line 5)",
        "No exchange rate for HUF": "S2 (line 6)",
        "multiplier": "S3 (line 7)",
        "The kind": "S4 (line 8)",
        "No quantity": "TYPO (line 9)",
    }.items():
        assert any(cause in line and line.endswith(rows) for line in lines), cause


def test_a_position_may_be_proxied_or_excluded(load):
    book = load("instrument,value\nS0,1\nNEW,2\nODD,3\n", book={"proxies": {"NEW": "S1"}, "exclude": ["ODD"]})
    assert [(each.symbol, each.proxy) for each in book.today.positions] == [("", "S1"), ("S0", "")]
    assert [(each.instrument, each.value) for each in book.today.excluded] == [("ODD", 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("instrument,weight\nS0,0.6\n", "book.nav"),
        ("instrument,weight\nS0,60\nS1,-60\n", "per cent"),
        ("instrument,value\nS0,1,000\n", "in quotes"),
        ('instrument,value\nS0,"1,000"\n', "--decimal"),
        ("instrument,value\nS0,5\nS1,lots\n", "not a number"),
        ("instrument,value,currency\nS0,1,USD\nS1,1,EUR\n", "--currency"),
        ("instrument,value\nS0,5\nTotal Bond Market,7\n", "No prices.*Total Bond Market"),
        ("instrument,value\nS0,5\n#N/A,7\n", "No instrument is named"),
        ("instrument,value\nS0,5\nS1,\n\nSecond account\ninstrument,value\nS2,1\n", r"No quantity.*: S1 \(line 3\).$"),
        ("thing,size\nS0,1\n", "book.columns"),
        ("date,instrument,value\n2024-06-03,S0,1\n,S1,1\n", "line 3"),
    ],
)
def test_what_is_ambiguous_is_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_dated_holdings_count_from_their_own_close(load):
    text = "date,instrument,quantity\n2024-06-03,S0,1\n2024-06-20,S1,2\n2024-07-01,S2,3\n"
    assert [each.positions[0].instrument for each in load(text).snapshots] == ["S0", "S1"]
    assert load(text, as_of=date(2024, 6, 19)).today.date == date(2024, 6, 3)
    with pytest.raises(InputError, match="first holdings are dated 2024-06-03"):
        load(text, as_of=date(2024, 5, 31))
