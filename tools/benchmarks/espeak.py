"""Search eSpeak NG's settings for the lowest error rate under tuned Vosk, one setting at a time."""

import argparse
import re
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from damhwa.asr import GENERAL, Biasing
from damhwa.asr.vosk.engine import TunedVosk
from damhwa.audio.speech import levelled
from damhwa.corpus.domain import load_domain
from damhwa.corpus.generation import Generator
from damhwa.inference.model import LANGUAGE_FILE
from damhwa.korean.pronunciation import pronounce
from damhwa.korean.text import in_hangul, letters
from damhwa.runtime.resources import DEFAULT_MODEL
from damhwa.tts.system import SystemVoice

SPELLINGS = {
    "as written": in_hangul,
    "as pronounced": pronounce,
    "as pronounced, no spaces": lambda text: re.sub(" ", "", pronounce(text)),
    "as one word": lambda text: pronounce(in_hangul(text).replace(" ", "")),
}
VARIANTS = "edward2 edward klatt klatt2 klatt3 klatt4 klatt6 adam benjamin caleb david m3 m7 f2 f5 max Andy steph"
OPTIONS = {
    "voice": ["ko", *(f"ko+{variant}" for variant in VARIANTS.split())],
    "spelling": list(SPELLINGS),
    "rate": [170, 200, 230, 260],
    "pitch": [30, 50, 70, 90],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=30)
    parser.add_argument("--language", type=Path, default=DEFAULT_MODEL / LANGUAGE_FILE)
    arguments = parser.parse_args()
    turns = Generator(load_domain(), "test", "espeak").turns(arguments.turns)
    texts = [turn.text for turn in turns if turn.speaker == "user"]
    vosk = TunedVosk(arguments.language, [GENERAL])
    best = {"voice": "ko+edward2", "spelling": "as one word", "rate": 230, "pitch": 50}
    voice = SystemVoice()

    def error_rate(spelling, **properties):
        errors = 0
        for text in texts:
            sound = voice.render({"text": SPELLINGS[spelling](text), "properties": properties})
            heard = vosk.recognize(levelled(sound), Biasing())
            errors += Levenshtein.distance(letters(text), letters(heard[0].text) if heard else "")
        return errors / sum(len(letters(text)) for text in texts)

    for name, values in OPTIONS.items():
        rates = {value: error_rate(**best | {name: value}) for value in values}
        best[name] = min(rates, key=rates.get)
        print(
            name, {value: round(rate, 3) for value, rate in sorted(rates.items(), key=lambda item: item[1])}, flush=True
        )
    print("best:", best)


if __name__ == "__main__":
    main()
