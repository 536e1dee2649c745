"""Words that are typed as their first consonants alone."""

import re

_WORDS = {
    "ㅇㅋ": "오케이",
    "ㅇ": "응",
    "ㄴ": "아니",
    "ㄱㅅ": "감사",
    "ㄱ": "좋아",
    "ㅎㅇ": "하이",
    "ㅂ": "잘 가",
    "ㅈㅅ": "죄송",
}


def spelled_out(text: str) -> str:
    """ㅇㅇ is 응. Any other text stays as it is."""
    short = re.fullmatch(rf"\W*({'|'.join(_WORDS)})\1*요?[\W ㅋㅎ]*", text)
    return _WORDS[short[1]] if short else text
