"""Particles that change with the sound before them."""

from damhwa.korean import hangul
from damhwa.korean.text import in_hangul

_AFTER_VOWEL = {"이에요": "예요", "이었": "였", "을": "를", "은": "는", "과": "와", "아": "야", "으": ""}


def final_consonant(word: str) -> str:
    """The coda of the last syllable as it is said; empty after a vowel."""
    syllables = [character for character in in_hangul(word[-12:]) if hangul.is_syllable(character)]
    return hangul.split(syllables[-1])[2] if syllables else ""


def agree(word: str, particle: str) -> str:
    """The form of `particle`, given as it stands after a consonant, that follows `word`: 회의 and 을 give 를."""
    coda = final_consonant(word)
    if coda and not (coda == "ㄹ" and particle.startswith("으")):
        return particle
    for full, short in _AFTER_VOWEL.items():
        if particle.startswith(full):
            return short + particle.removeprefix(full)
    return "가" if particle == "이" else particle.removeprefix("이")
