"""What the headings of price files mean, in the languages that such files come in."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import Literal


def plain(text: str) -> str:
    """Lower case without accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def _words(text: str) -> frozenset[str]:
    return frozenset(plain(text).split())


DATE = _words(
    "date dates day datetime time timestamp datum data fecha dato päivä tarih дата 日付 日期 年月日 날짜 일자"
)
CLOSE = _words(
    "close closing adjclose schluss schlusskurs clôture fermeture cierre chiusura fechamento fecho slot slotkoers "
    "zamknięcie slutkurs stängningskurs sluttkurs lukkekurs kapan\u0131ş закрытие закрытия 終値 收盘 收盘价 收盤價 종가"
)
ADJUSTED = _words(
    "adj adjusted adjclose bereinigt bereinigter ajusté ajustée ajustado aggiustata rettificata 調整後終値"
)
PRICE = _words(
    "price prc last value level nav settle settlement kurs preis zuletzt letzter wert dernier cours prix valeur último "
    "precio preço valor prezzo koers laatste senaste ostatnio цена"
)
FILLER = _words("px de di du da del index daily official usd eur gbp jpy chf cad aud")
NOT_CLOSE = _words(
    "open opening high low volume vol turnover bid ask pre prev previous prior factor "
    "erster eröffnung eröffnungskurs hoch tief volumen umsatz vortag ouverture ouv haut bas apertura abertura máximo "
    "mínimo máxima mínima massimo max min hoog laag otwarcie najwyższy najniższy wolumen"
)
ACTIONS = _words("dividend dividends split splits")  # a close may be adjusted for these
CHANGE = _words(
    "% return returns ret logret logreturn change chg pct percent yield rendite veränderung variation var rendement "
    "variación variação rendimiento"
)

Field = Literal["open", "high", "low", "close", "volume", "previous_close", "split", "payout"]
FIELDS: dict[Field, frozenset[str]] = {
    "open": _words(
        "open opening o erster eröffnung eröffnungskurs ouverture ouv apertura abertura otwarcie 始値 开盘 开盘价"
    ),
    "high": _words("high h hoch haut máximo máxima massimo max hoog najwyższy 高値 最高 最高价"),
    "low": _words("low l tief bas mínimo mínima min laag najniższy 安値 最低 最低价"),
    "volume": _words("volume vol volumen wolumen 出来高 成交量"),
    "previous_close": _words("pre prev previous preclose prevclose 前收盘 前收盘价 昨收 昨收价"),
    "split": _words("split splits"),
    "payout": _words("dividend dividends div gain gains distribution distributions"),
}
FIELD_FILLER = _words("stock ratio factor coefficient cash amount ex capital plus")


class Role(IntEnum):
    """What a column holds. The lowest is the best to read."""

    ADJUSTED = 0
    CLOSE = 1
    PRICE = 2
    UNKNOWN = 3
    OTHER = 4
    CHANGE = 5


@lru_cache(maxsize=2**12)
def words_of(heading: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d_]+|%", plain(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading))))


def names_a_date(heading: str) -> bool:
    return bool(words_of(heading) & DATE)


def role_of(heading: str) -> Role:
    words = words_of(heading)
    if words & CHANGE and not {"total", "return"} <= words:
        return Role.CHANGE
    if words & NOT_CLOSE or (words & ACTIONS and not words & CLOSE):
        return Role.OTHER
    if is_adjusted(heading):
        return Role.ADJUSTED
    if words & CLOSE:
        return Role.CLOSE
    return Role.PRICE if words & PRICE else Role.UNKNOWN


def is_adjusted(heading: str) -> bool:
    return bool(words_of(heading) & ADJUSTED) and "not" not in words_of(heading)


def field_of(heading: str, close_heading: str) -> Field | None:
    """What a column says of the asset whose closes have the other heading. "Open Interest" says nothing."""
    words, role = words_of(heading), role_of(heading)
    if role in (Role.ADJUSTED, Role.CLOSE):
        return "close" if subject_of(heading) == subject_of(close_heading) else None
    rest = words - CLOSE - ADJUSTED - PRICE - FILLER - FIELD_FILLER
    own = words_of(close_heading)
    found = [field for field, names in FIELDS.items() if rest - own and rest - own <= names]
    same_number = re.findall(r"\d+", heading) == re.findall(r"\d+", close_heading)  # as in Tokyo's tickers
    return found[0] if found and same_number else None


def is_close_field(text: str) -> bool:
    """Whether the text says that a value is a close, and nothing else."""
    words = words_of(text)
    return bool(words - {"px"}) and words <= CLOSE | ADJUSTED | {"px", "last", "price"}


def subject_of(heading: str) -> str:
    """What is left of a heading without its words for a price: the AAPL of "AAPL Adj Close"."""
    known = CLOSE | ADJUSTED | PRICE | ACTIONS | FILLER
    rest = re.sub(r"[^\W\d_]+", lambda word: "" if words_of(word[0]) <= known else word[0], heading)
    return rest.strip(" ._-/*,:()[]<>'\"$€£¥")
