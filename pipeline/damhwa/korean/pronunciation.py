"""Korean's regular sound changes, and IPA for voices that do not know Korean."""

import re
from functools import cache, lru_cache

from damhwa.korean import hangul
from damhwa.korean.text import in_hangul

_CLUSTERS = dict(
    zip("ㄳㄵㄶㄺㄻㄼㄽㄾㄿㅀㅄ", "ㄱㅅ ㄴㅈ ㄴㅎ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ ㄹㅎ ㅂㅅ".split(), strict=True)
)
_UNRELEASED = dict(
    zip("ㄲㅋㄳㄺㅅㅆㅈㅊㅌㅎㅍㅄㄿㄵㄶㄼㄽㄾㅀㄻ", "ㄱㄱㄱㄱㄷㄷㄷㄷㄷㄷㅂㅂㅂㄴㄴㄹㄹㄹㄹㅁ", strict=True)
)
_ASPIRATED = dict(zip("ㄱㄷㅂㅈㅅ", "ㅋㅌㅍㅊㅆ", strict=True))
_TENSE = dict(zip("ㄱㄷㅂㅈㅅ", "ㄲㄸㅃㅉㅆ", strict=True))
_NASAL = dict(zip("ㄱㄷㅂ", "ㅇㄴㅁ", strict=True))


@cache
def _meet(coda: str, onset: str, vowel: str) -> tuple[str, str]:
    """What a coda and the next onset become together."""
    kept, last = _CLUSTERS.get(coda) or ("", coda)  # type: ignore[str-unpack]
    if last == "ㅎ":
        if onset in _ASPIRATED:
            return kept, _ASPIRATED[onset]
        if onset == "ㅇ":
            return "", kept or onset
    elif onset == "ㅇ" and coda not in ("", "ㅇ"):
        if vowel == "ㅣ" and last in "ㄷㅌ":
            return kept, "ㅈ" if last == "ㄷ" else "ㅊ"
        return kept, "ㅆ" if kept and last == "ㅅ" else last
    elif onset == "ㅎ" and (stop := last if last == "ㅈ" else _UNRELEASED.get(last, last)) in _ASPIRATED:
        return kept, _ASPIRATED[stop]
    coda = _UNRELEASED.get(coda, coda)
    if {coda, onset} == {"ㄴ", "ㄹ"}:
        return "ㄹ", "ㄹ"
    if onset == "ㄹ" and coda not in ("", "ㄹ"):
        onset = "ㄴ"
    if coda in _NASAL:
        return (_NASAL[coda], onset) if onset in "ㄴㅁ" else (coda, _TENSE.get(onset, onset))
    return coda, onset


def _pronounce_word(match: re.Match[str]) -> str:
    syllables = [list(hangul.split(syllable)) for syllable in match[0]]
    for index, syllable in enumerate(syllables):
        onset, vowel, coda = syllable
        if vowel == "ㅢ" and (index or onset != "ㅇ"):
            syllable[1] = "ㅣ"
        if index + 1 == len(syllables):
            syllable[2] = _UNRELEASED.get(coda, coda)
            continue
        following = syllables[index + 1]
        if coda == "ㄹ" and match[0][index + 1] == "게":
            following[0] = "ㄲ"
        syllable[2], following[0] = _meet(coda, following[0], following[1])
    return "".join(hangul.join(*syllable) for syllable in syllables)


def pronounce(text: str) -> str:
    """Spell each word as it sounds: 같이 먹는 약속이 is 가치 멍는 약쏘기."""
    return re.sub("[가-힣]+", _pronounce_word, in_hangul(text))


_ONSET_IPA = dict(
    zip(hangul.ONSETS, "k k n t t ɾ m p p s s - ʨ ʨ ʨʰ kʰ tʰ pʰ h".replace("-", "").split(" "), strict=True)
)
_VOICED_IPA = dict(zip("ㄱㄷㅂㅈ", "ɡdbʥ", strict=True))
_VOWEL_IPA = dict(zip(hangul.VOWELS, "a e ja je ɔ e jɔ je o wa we we jo u wɔ we wi ju ɯ ɯi i".split(), strict=True))
_CODA_IPA = {"": "", "ㄱ": "k", "ㄴ": "n", "ㄷ": "t", "ㄹ": "l", "ㅁ": "m", "ㅂ": "p", "ㅇ": "ŋ"}


def _word_ipa(match: re.Match[str]) -> str:
    symbols = ""
    before: str | None = None
    for onset, vowel, coda in map(hangul.split, match[0]):
        consonant, nucleus = _ONSET_IPA[onset], _VOWEL_IPA[vowel]
        if onset in _VOICED_IPA and before in ("", "ㄴ", "ㄹ", "ㅁ", "ㅇ"):
            consonant = _VOICED_IPA[onset]
        elif onset == "ㄹ" and before == "ㄹ":
            consonant = "l"
        elif onset in "ㅅㅆ" and nucleus.startswith(("i", "j", "wi")):
            consonant = "ɕ"
        if consonant.startswith(("ʨ", "ʥ", "ɕ")):
            nucleus = nucleus.removeprefix("j")
        symbols += consonant + nucleus + _CODA_IPA[coda]
        before = coda
    return symbols


def to_ipa(text: str) -> str:
    """Broad IPA without stress marks, in the symbols that Kokoro learned for Japanese."""
    return re.sub("[가-힣]+", _word_ipa, pronounce(text))


_GLIDES = {"ㅜㅓ": "ㅝ", "ㅜㅗ": "ㅝ", "ㅗㅏ": "ㅘ", "ㅣㅓ": "ㅕ"}  # 주어 is 줘, said slowly
_GLIDE = re.compile("|".join(_GLIDES))
_ALIKE = str.maketrans("ㄲㅋㄸㅌㅃㅍㅉㅊㅆㅐㅒㅖㅙㅚㅢ", "ㄱㄱㄷㄷㅂㅂㅈㅈㅅㅔㅔㅔㅞㅞㅣ")


@lru_cache(maxsize=4096)
def sounds(text: str) -> str:
    """One character a sound, with those that recognizers confuse made equal: for measuring how alike texts sound."""
    syllables = map(hangul.split, filter(hangul.is_syllable, pronounce(text)))
    said = "".join(onset.strip("ㅇ") + vowel + coda for onset, vowel, coda in syllables)
    return _GLIDE.sub(lambda match: _GLIDES[match[0]], said).translate(_ALIKE)
