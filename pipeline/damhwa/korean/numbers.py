"""Numbers between digits and Hangul, in both of Korean's counting systems."""

import re

_DIGITS = "일이삼사오육칠팔구"
_POWERS = {"억": 10**8, "만": 10**4, "천": 1000, "백": 100, "십": 10}
_UNITS = ["", "한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉"]
_TENS = ["", "열", "스물", "서른", "마흔", "쉰"]
_ORDINALS = ["첫", "둘", "셋", "넷", "다섯"]
MONTHS = {6: "유", 10: "시"}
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
        return MONTHS.get(number, sino(number)) + counter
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
