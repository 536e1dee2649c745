"""Dates and clock times that a recognizer spelled out, written in digits."""

import re
from functools import partial

from damhwa.korean.morphemes import analyse
from damhwa.korean.numbers import MONTHS, read_number

# What may follow a counter in the same word. Anything else makes it another word: 세시풍속, 일일이, 오일장.
_ENDS = (
    "(?=$|[^가-힣]|에|엔|부터|까지|로|으로|쯤|경|날|반|전|후|뒤|간|짜리|정도|마다|달|말|초|중|하고|랑|입니|인|예요|였|야|요|라|죠|지"
    "|이[^ ]|이 |[은는을를가도만의와과나면](?![가-힣])|[영일이삼사오육칠팔구십]+ ?[일분]|거든|던|다(?![가-힣]))"
)
_MONTH_ENDS = f"(?!요|말고)(?:{_ENDS}|(?=[첫둘셋넷내안]|마지막|한 ?달))"
_UNDER_100 = "(?:[이삼사오육칠팔구] ?)?십(?: ?[일이삼사오육칠팔구])?|[일이삼사오육칠팔구]"
_START = r"(?:(?<![가-힣\d])|(?<=오전|오후|아침|저녁|새벽|내일|오늘|요일)|(?<=\d[월시일년]))"
_HOUR = "열 ?[한두]|열|한|두|세|네|다섯|여섯|일곱|여덟|아홉"
# Each rule: a pattern with the numeral in its first group, the counter, and the largest value that makes sense.
_TO_DIGITS = [
    (re.compile(rf"{_START}(이천 ?(?:{_UNDER_100})) ?년"), "년", 2099),
    (re.compile(rf"{_START}(십 ?[일이]|[일이삼사오육유칠팔구십시]) ?월{_MONTH_ENDS}"), "월", 12),
    # Alone, 이 일, 일일, 사일, 오일 and 구일 are more often other words; after a month they are days.
    (re.compile(rf"(?<=[월달]) ?({_UNDER_100}) ?일(?!정|요| ?분){_ENDS}"), "일", 31),
    (re.compile(rf"{_START}(?![이일] ?일|오일)({_UNDER_100}) ?일(?!정|요| ?분){_ENDS}"), "일", 99),
    (re.compile(rf"{_START}([이일오]) ?일(?= ?(?:뒤|후|전|동안|간))"), "일", 5),
    (re.compile(rf"{_START}({_HOUR}) ?시(?!간){_ENDS}"), "시", 12),
    (re.compile(rf"(?<=\d시) ?({_UNDER_100}) ?분"), "분", 59),
    (re.compile(rf"{_START}(?![이구] ?분)({_UNDER_100}) ?분{_ENDS}"), "분", 99),
]
_MONTH_VALUES = {word: number for number, word in MONTHS.items()}
# These are other words too: 골프 칠 일, 집 팔 분, 한 시인, 네 시를 읽었어, 잔액 이월, 십분 이해해.
_TWO_READINGS = re.compile(r"[칠팔] ?[일분]|[한두세네열] ?시[인도가를의와지]|이월(?! ?\w{1,3} ?일)|십분")
_BESIDE_A_DATE = re.compile(r"(\d[년월시]|달) ?$")
_NUMERAL_TAGS = ("NR", "MM", "SN")
_IDIOMS = re.compile("한 ?시(라도 ?빨|도 ?(잊|쉬|쉴|못|눈|떨어|가만|마음)|가 ?(급|바[쁘빠쁜쁩]|아[깝까쉽쉬]))")


def _is_another_word(text: str, start: int, end: int) -> bool:
    if _IDIOMS.match(text, start):
        return True
    if not _TWO_READINGS.match(text, start) or _BESIDE_A_DATE.search(text[:start]):
        return False
    own = [morpheme for morpheme in analyse(text).morphemes if morpheme.start < end and morpheme.end > start]
    return not own or own[0].tag not in _NUMERAL_TAGS or own[-1].end > end


def _in_digits(match: re.Match[str], counter: str, largest: int) -> str:
    numeral = match[1].replace(" ", "")
    number = _MONTH_VALUES.get(numeral) or read_number(numeral)
    if not number or number > largest or _is_another_word(match.string, match.start(1), match.end()):
        return match[0]
    return f" {number}{counter}"


def write_digits(text: str) -> str:
    """유월 삼 일 세 시 becomes 6월 3일 3시."""
    for pattern, counter, largest in _TO_DIGITS:
        text = pattern.sub(partial(_in_digits, counter=counter, largest=largest), text)
    return " ".join(text.split())
