"""Numbers between digits and Hangul, in both of Korean's counting systems."""

import re

_DIGITS = "일이삼사오육칠팔구"
_POWERS = {"억": 10**8, "만": 10**4, "천": 1000, "백": 100, "십": 10}
_UNITS = ["", "한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉"]
_TENS = ["", "열", "스물", "서른", "마흔", "쉰"]
_ORDINALS = ["첫", "둘", "셋", "넷", "다섯"]
_MONTHS = {6: "유", 10: "시"}
_LONGEST_NUMBER = 12  # digits; longer runs are codes, and are read one digit at a time
DAY_COUNTS = {"하루": 1, "이틀": 2, "사흘": 3, "나흘": 4, "닷새": 5, "열흘": 10}

SINO = f"[영{_DIGITS}십백천만]+"
_UNIT = "|".join(["하나", "둘", "셋", "넷", *_UNITS[1:]])
NATIVE = f"(?:(?:{'|'.join(_TENS[1:])})(?:{_UNIT})?|스무|{_UNIT})"


def sino(number: int) -> str:
    """Read a number the Sino-Korean way: 25 is 이십오."""
    if number == 0:
        return "영"
    words = ""
    for word, power in _POWERS.items():
        count, number = divmod(number, power)
        if count:
            words += (sino(count) if count > 1 else "") + word
    return words + (_DIGITS[number - 1] if number else "")


def native(number: int) -> str:
    """Read 1 to 59 the native way, as before a counter: 25 is 스물다섯."""
    return "스무" if number == 20 else _TENS[number // 10] + _UNITS[number % 10]


_NATIVE_VALUES = {native(number): number for number in range(1, 60)} | {
    tens + word: 10 * index + unit
    for index, tens in enumerate(_TENS)
    for unit, word in enumerate(["", "하나", "둘", "셋", "넷"])
    if index or unit
}


def _read_sino(word: str) -> int:
    for name, power in _POWERS.items():
        count, found, rest = word.partition(name)
        if found:
            return (_read_sino(count) or 1) * power + _read_sino(rest)
    return _DIGITS.find(word) + 1 if len(word) == 1 else 0


def read_number(word: str) -> int | None:
    """The value of a numeral in digits, native or Sino-Korean; None for anything else."""
    if len(word) > 2 * _LONGEST_NUMBER:
        return None
    if word.isdecimal():
        return int(word)
    if word in _NATIVE_VALUES:
        return _NATIVE_VALUES[word]
    value = _read_sino(word)
    return value if sino(value) == word else None


def _spell(match: re.Match[str]) -> str:
    digits, counter = match[1], match[2] or ""
    if len(digits) > _LONGEST_NUMBER:
        return "".join(sino(int(digit)) for digit in digits) + counter
    number = int(digits)
    if counter == "월":
        return _MONTHS.get(number, sino(number)) + counter
    if counter == "째" and 1 <= number <= len(_ORDINALS):
        return _ORDINALS[number - 1] + counter
    is_hour = counter == "시" and 1 <= number <= 12
    is_count = counter in ("시간", "명", "개", "살", "달") and 1 <= number <= 59
    return f"{native(number) if is_hour or is_count else sino(number)} {counter}"


def spell_numbers(text: str) -> str:
    """Write digits as they are said: "6월 3일 3시" is "유월 삼 일 세 시"."""
    if not re.search(r"\d", text):
        return text
    text = re.sub(r"(?<=\d),(?=\d)", "", text)
    text = re.sub(r"(\d\d?):(\d\d)", lambda m: f"{m[1]}시 {m[2]}분" if int(m[2]) else f"{m[1]}시", text)
    return re.sub(r"(\d+) ?(시간|시|명|개월|개|살|달|월|째)?", _spell, text)


# What may follow a counter in the same word. Anything else makes it another word: 세시풍속, 일일이, 오일장.
_ENDS = (
    "(?=$|[^가-힣]|에|엔|부터|까지|로|으로|쯤|경|날|반|전|후|뒤|간|짜리|정도|마다|달|말|초|중|하고|랑|입니|인|예요|였|야|요|라|죠|지"
    "|이[^ ]|이 |[은는을를가도만의와과나면](?![가-힣])|[영일이삼사오육칠팔구십]+ ?[일분]|거든|던|다(?![가-힣]))"
)
_UNDER_100 = "(?:[이삼사오육칠팔구] ?)?십(?: ?[일이삼사오육칠팔구])?|[일이삼사오육칠팔구]"
_START = r"(?:(?<![가-힣\d])|(?<=오전|오후|아침|저녁|새벽|내일|오늘|요일)|(?<=\d[월시일년]))"
_HOUR = "열 ?[한두]|열|한|두|세|네|다섯|여섯|일곱|여덟|아홉"
# Each rule: a pattern with the numeral in its first group, the counter, and the largest value that makes sense.
_TO_DIGITS = [
    (re.compile(rf"{_START}(이천 ?(?:{_UNDER_100})) ?년"), "년", 2099),
    (re.compile(rf"{_START}(십 ?[일이]|[일이삼사오육유칠팔구십시]) ?월(?!요|급|세|드|말고)"), "월", 12),
    # Alone, 이 일, 일일, 사일, 오일 and 구일 are more often other words; after a month they are days.
    (re.compile(rf"(?<=[월달]) ?({_UNDER_100}) ?일(?!정|요| ?분){_ENDS}"), "일", 31),
    (re.compile(rf"{_START}(?![이일] ?일|오일)({_UNDER_100}) ?일(?!정|요| ?분){_ENDS}"), "일", 99),
    (re.compile(rf"{_START}([이일오]) ?일(?= ?(?:뒤|후|전|동안|간))"), "일", 5),
    (re.compile(rf"{_START}({_HOUR}) ?시(?!간){_ENDS}"), "시", 12),
    (re.compile(rf"(?<=\d시) ?({_UNDER_100}) ?분"), "분", 59),
    (re.compile(rf"{_START}(?![이구] ?분)({_UNDER_100}) ?분{_ENDS}"), "분", 99),
]
_MONTH_VALUES = {word: number for number, word in _MONTHS.items()}


def write_digits(text: str) -> str:
    """Write the numbers of dates and clock times as digits: "유월 삼 일 세 시" is "6월 3일 3시"."""
    for pattern, counter, largest in _TO_DIGITS:

        def replace(match: re.Match[str], counter: str = counter, largest: int = largest) -> str:
            numeral = match[1].replace(" ", "")
            number = _MONTH_VALUES.get(numeral) or read_number(numeral)
            return f" {number}{counter}" if number and number <= largest else match[0]

        text = pattern.sub(replace, text)
    return " ".join(text.split())
