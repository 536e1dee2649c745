"""Whisper's n-best lists, from an encoder window that fits the turn."""

import math
import re

import numpy as np

from damhwa.asr import Steering, distinct
from damhwa.asr.whisper.convert import whisper_folder
from damhwa.audio import RATE, Samples
from damhwa.audio.speech import is_narrowband, is_noisy
from damhwa.dialogue import Hypothesis
from damhwa.korean.numbers import write_digits
from damhwa.korean.text import letters

_BEAM = 5
# Whisper was trained on 30 s. Down to 10 s it barely minds, if the sound is clean and silence follows it.
_SHORTEST_WINDOW, _SILENCE_AFTER, _FULL_WINDOW = 10, 4, 30
_TASK = ["<|startoftranscript|>", "<|ko|>", "<|transcribe|>", "<|notimestamps|>"]
_MOST_PROMPT_TOKENS = 100
_TOKENS_A_SECOND, _LETTERS_A_SECOND = 9, 11  # nobody talks faster
_LOOP = re.compile(r"(.{2,20}?)\1{3,}|(.)\2{6,}")
_SHORTEST_ECHO = 5
# On noise, Whisper invents text with a high chance of "no speech" or a very low score for each token.
_NO_SPEECH, _DOUBTFUL, _HOPELESS = 0.6, -0.9, -1.6


class Whisper:
    def __init__(self, domain_prompt: str = "", threads: int = 1) -> None:
        folder = whisper_folder()
        from ctranslate2.models import Whisper as Model
        from faster_whisper.feature_extractor import FeatureExtractor
        from tokenizers import Tokenizer

        self._model = Model(str(folder), compute_type="int8", intra_threads=threads)
        self._tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        self._spectrum = FeatureExtractor(self._model.n_mels)
        self._domain_prompt = domain_prompt

    def _encode(self, samples: Samples, seconds: int) -> object:
        from ctranslate2 import StorageView

        window = np.zeros(seconds * RATE, np.float32)
        window[: len(samples)] = samples[: len(window)]
        spectrum = np.ascontiguousarray(self._spectrum(window, padding=0)[None], np.float32)
        return self._model.encode(StorageView.from_array(spectrum))

    def _decode(self, encoded: object, prompt: str, seconds: float) -> tuple[list[Hypothesis], bool]:
        """The hypotheses that could have been said, and whether the best one was among them."""
        # Only Hangul and digits: the model keeps no other words, and a prompt must not spell a control token.
        prompt = " ".join(re.sub(r"[^가-힣\d.,?]", " ", prompt).split())
        before = self._tokenizer.encode(" " + prompt, add_special_tokens=False).tokens[-_MOST_PROMPT_TOKENS:]
        start = ["<|startofprev|>", *before, *_TASK] if prompt else _TASK
        most = int(_TOKENS_A_SECOND * seconds) + 8
        (result,) = self._model.generate(
            encoded,
            [start],
            beam_size=_BEAM,
            num_hypotheses=_BEAM,
            max_length=min(448, max(2 * most, len(start) + most)),  # it writes at most half of this
            return_scores=True,
            return_no_speech_prob=True,
        )
        if result.scores[0] < (_DOUBTFUL if result.no_speech_prob > _NO_SPEECH else _HOPELESS):
            return [], True
        hypotheses: list[Hypothesis | None] = []
        for tokens, mean in zip(result.sequences, result.scores, strict=True):
            text = self._tokenizer.decode([self._tokenizer.token_to_id(token) or 0 for token in tokens]).replace(
                "\ufffd", ""
            )
            said = letters(text)
            is_runaway = len(tokens) >= most or len(said) > _LETTERS_A_SECOND * seconds + 2 or _LOOP.search(said)
            details = {"mean_score": round(mean, 3)}
            hypotheses.append(
                None if is_runaway else Hypothesis(write_digits(text), round(mean * len(tokens), 3), "whisper", details)
            )
        best = letters(hypotheses[0].text) if hypotheses[0] else ""
        is_echo = len(best) >= _SHORTEST_ECHO and best in letters(prompt)
        return distinct(sorted(filter(None, hypotheses), key=lambda hypothesis: -(hypothesis.score or 0))), bool(
            best
        ) and not is_echo

    def recognize(self, samples: Samples, steering: Steering) -> list[Hypothesis]:
        seconds = len(samples) / RATE
        window = min(_FULL_WINDOW, max(_SHORTEST_WINDOW, math.ceil(seconds + _SILENCE_AFTER)))
        if is_narrowband(samples) or is_noisy(samples):
            window = _FULL_WINDOW
        encoded = self._encode(samples, window)
        prompt = " ".join([steering.prompt, ", ".join(steering.words), self._domain_prompt])
        hypotheses, is_sound = self._decode(encoded, prompt, seconds)
        # The prompt's words may really have been said; then Whisper hears them without it too.
        if not is_sound:
            hypotheses, is_sound = self._decode(encoded, "", seconds)
        if not is_sound and window < _FULL_WINDOW:
            hypotheses, _ = self._decode(self._encode(samples, _FULL_WINDOW), "", seconds)
        return hypotheses
