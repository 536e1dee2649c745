"""Values for counts, money, lengths of time and strings of digits. The conventions are in docs/values.md."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

from damhwa.korean.lexicon import pattern_of
from damhwa.korean.numbers import read_number
from damhwa.korean.when.value import Value
from damhwa.korean.when.words import DAY_COUNTS, any_of

COUNTERS = (
    "개 명 분 사람 인분 인 줄 마리 판 병 잔 접시 그릇 공기 조각 봉지 상자 박스 세트 팩 캔 통 권 장 대 벌 켤레 "
    "송이 자리 테이블 번 회 살 층 킬로그램 킬로 그램 리터 근 퍼센트 도"
).split()
_LONGEST = 60  # characters; bounds the work that any text can cause
_UNITS = "하나|한|둘|두|셋|세|석|넷|네|넉|다섯|여섯|일곱|여덟|아홉"
_TENS = {"예순": 60, "일흔": 70, "여든": 80, "아흔": 90}
_NATIVE = f"(?:(?:열|스물|서른|마흔|쉰|{any_of(_TENS)})(?: ?(?:{_UNITS}))?|스무|{_UNITS})"
_DIGITS = r"\d++(?:,\d{3})*+(?:\.\d+)?+"
_SINO = f"(?:{_DIGITS}|[영일이삼사오육칠팔구십백천만억])(?: ?(?:{_DIGITS}|[일이삼사오육칠팔구십백천만억]))*?"
NUMERAL = f"(?:(?:{_SINO} ?)??{_NATIVE}|{_SINO}(?: ?점(?: ?[영일이삼사오육칠팔구])+)?|반)"
_ODD_NUMERALS = {"반": 0.5, "석": 3, "넉": 4}
_VAGUE = re.compile(f"{_UNITS}|어|너|댓|몇|여")  # what follows the first numeral in 두세 명 or 두어 개
_BOUNDS = ("이상", "이하", "미만", "초과", "넘게")
_POWERS = {"억": 10**8, "만": 10**4, "천": 1000, "백": 100, "십": 10}
_DIGIT_NAMES = {"공": 0, "영": 0, "빵": 0, "륙": 6, "하나": 1, "둘": 2, "셋": 3, "넷": 4}
_DIGIT_NAMES |= {name: at for at, name in enumerate("일이삼사오육칠팔구", 1)}
_DIGIT_NAMES |= {name: at for at, name in enumerate("다섯 여섯 일곱 여덟 아홉".split(), 5)}
_HEDGED = re.compile(r"(?:약|대략|총|모두|딱)?(?P<rest>.+?)(?:정도|쯤|가량|씩|짜리|어치|동안|간(?<!시간)|이?요)*")
_LENGTH_UNITS = {
    "년": "Y",
    "개월": "M",
    "달": "M",
    "주일": "W",
    "주": "W",
    "일": "D",
    "시간": "H",
    "분": "m",
    "초": "S",
}
_LENGTH_PART = re.compile(
    f"(?:(?P<days>{any_of(DAY_COUNTS)})|(?P<numeral>{NUMERAL})(?P<unit>{any_of(_LENGTH_UNITS)}))(?!(?<=일)(?:일|분|초|시간|년|개월|주))(?P<half>반$)?"
)
_NIGHTS = re.compile(f"(?P<nights>{NUMERAL})박(?:(?P<days>{NUMERAL})일)?")
_SMALLER = {"Y": ("M", 12), "M": ("D", 30), "W": ("D", 7), "D": ("H", 24), "H": ("m", 60), "m": ("S", 60)}


def _bare(span: str) -> str:
    """Without spacing or hedges; empty if it is too long."""
    text = re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", unicodedata.normalize("NFKC", span).strip(" .?!"))
    hedged = _HEDGED.fullmatch(text) if len(text) <= _LONGEST else None
    return hedged["rest"] if hedged else ""


def _value(numeral: str, limit: float = float("inf")) -> Fraction:
    """Of digits, Hangul, or both, as in 3만 2500. Raises ValueError for what is no number."""
    if re.fullmatch(_DIGITS, numeral):
        value = Fraction(numeral.replace(",", ""))
    elif "점" in numeral:
        whole, _, decimals = numeral.partition("점")
        value = _value(whole) + Fraction("0." + "".join(str(_DIGIT_NAMES[name]) for name in decimals))
    elif name := next((name for name in _POWERS if name in numeral), None):
        count, _, rest = numeral.partition(name)
        power = _POWERS[name]
        times = _value(count, 10**4 if power >= 10**4 else 10) if count else 1
        value = Fraction(times * power) + (_value(rest, power) if rest else 0)
    elif tens := next((name for name in _TENS if numeral.startswith(name)), None):
        value = Fraction(_TENS[tens]) + (_value(numeral.removeprefix(tens), 10) if numeral != tens else 0)
    else:
        number = _ODD_NUMERALS.get(numeral) or read_number(numeral)
        if number is None:
            raise ValueError(f"not a number: {numeral}")
        value = Fraction(number)
    if value >= limit:
        raise ValueError(f"too large for its place: {numeral}")
    return value


def _decimal(value: Fraction) -> str:
    return str(value.numerator) if value.denominator == 1 else f"{float(value):.15g}"


def resolve_number(span: str) -> Value | None:
    """열두 줄 is 12, with the unit 줄. An unusual counter is what the longest numeral leaves."""
    text = _bare(span)
    half = Fraction(1, 2) if len(text) > 2 and text.endswith("반") else 0
    text = text.removesuffix("반") if half else text
    cuts = [cut for cut in range(len(text), 0, -1) if re.fullmatch(NUMERAL, text[:cut])]
    if not cuts:
        return None
    cut = next((cut for cut in cuts if text[cut:] in ("", *COUNTERS)), cuts[0])
    unit = text[cut:]
    is_own_word = f" {unit}" in span
    if unit.endswith(_BOUNDS):
        return None
    if unit not in COUNTERS and (
        not re.fullmatch("[가-힣A-Za-z%]{0,5}", unit) or (_VAGUE.match(unit) and not is_own_word)
    ):
        return None
    try:
        return Value(_decimal(_value(text[:cut]) + half), unit=unit or None)
    except ValueError:
        return None


def resolve_money(span: str) -> Value | None:
    """In won."""
    text = _bare(span).removeprefix("₩").removesuffix("원")
    text += "만" * bool(re.search("억[^만]*[천백]$", text))  # 1억 2천 is never a hundred million and two thousand
    try:
        value = _value(text) if re.fullmatch(_SINO, text) else None
    except ValueError:
        return None
    return Value(_decimal(value)) if value is not None and value.denominator == 1 else None


def _lengths(text: str) -> dict[str, Fraction]:
    """By ISO 8601's letters, with m for minutes."""
    if nights := _NIGHTS.fullmatch(text):
        return {"D": _value(nights["days"]) if nights["days"] else _value(nights["nights"]) + 1}
    lengths, done = {}, 0
    while done < len(text):
        if not (part := _LENGTH_PART.match(text, done)):
            raise ValueError(f"not a length of time: {text}")
        unit = _LENGTH_UNITS[part["unit"] or "일"]
        if unit in lengths:
            raise ValueError(f"a unit twice: {text}")
        count = Fraction(DAY_COUNTS[part["days"]]) if part["days"] else _value(part["numeral"])
        lengths[unit], done = count + (Fraction(1, 2) if part["half"] else 0), part.end()
    return lengths


def resolve_duration(span: str) -> Value | None:
    """As in ISO 8601: 한 시간 반 and 90분 are PT1H30M."""
    try:
        lengths = _lengths(_bare(span))
    except ValueError:
        return None
    if "W" in lengths and (len(lengths) > 1 or lengths["W"] % 1):  # weeks stand only alone
        lengths["D"] = lengths.get("D", 0) + 7 * lengths.pop("W")
    for unit, (smaller, size) in _SMALLER.items():
        if share := lengths.get(unit, Fraction()) % 1:
            lengths[unit] -= share
            lengths[smaller] = lengths.get(smaller, Fraction()) + share * size
    minutes, seconds = divmod(3600 * lengths.get("H", 0) + 60 * lengths.get("m", 0) + lengths.get("S", 0), 60)
    clock = zip((*divmod(minutes, 60), seconds), "HMS", strict=True)
    days = "".join(f"{lengths[unit]}{unit}" for unit in "YMWD" if lengths.get(unit))
    hours = "".join(f"{_decimal(Fraction(count))}{unit}" for count, unit in clock if count)
    return Value(f"P{days}{'T' * bool(hours)}{hours}") if days or hours else None


def resolve_digits(span: str) -> Value | None:
    """Read out one by one, or written with any separators. 에, 의 and 다시 are how a hyphen is said."""
    text = re.sub(r"[\W_]|에|의|다시|국번?|번$", "", unicodedata.normalize("NFKC", span))
    names = re.findall(f"[0-9]|{any_of(_DIGIT_NAMES)}", text)
    if not names or "".join(names) != text:
        return None
    return Value("".join(str(_DIGIT_NAMES.get(name, name)) for name in names))


def count_pattern(own_counters: Iterable[str] = ()) -> re.Pattern[str]:
    """A numeral that begins a word, and its counter."""
    counters = pattern_of(sorted({*COUNTERS, *own_counters}, key=len, reverse=True))
    start, half = r"(?:(?<![\w.,])|(?<=[가-힣])(?=\d))", f"(?: ?반(?! ?(?:{counters})|[가-힣]))?"
    return re.compile(f"{start}{NUMERAL} ?(?:{counters}){half}")


MONEY = re.compile(f"(?<![가-힣\\d.,]){_SINO} ?원")
WRITTEN_DIGITS = re.compile(r"\d+(?:[.-]\d+| \d{3,})*")
