"""Whisper's n-best lists, without what it invents, repeats or copies from its prompt."""

import re

from damhwa.asr import Steering, distinct
from damhwa.asr.whisper.convert import whisper_folder
from damhwa.asr.whisper.search import Network, Sound
from damhwa.audio import RATE, Samples
from damhwa.audio.speech import is_narrowband
from damhwa.dialogue import Hypothesis
from damhwa.korean.numbers import write_digits
from damhwa.korean.text import letters

_TASK = ["<|startoftranscript|>", "<|ko|>", "<|transcribe|>", "<|notimestamps|>"]
_MOST_PROMPT_TOKENS, _MOST_TOKENS = 100, 448
_TOKENS_A_SECOND, _LETTERS_A_SECOND = 9, 11  # nobody talks faster
_LOOP = re.compile(r"(.{2,20}?)\1{3,}|(.)\2{6,}")
_SHORTEST_ECHO = 5
# On noise, Whisper invents text with a high chance of "no speech" or a very low score for each token.
_NO_SPEECH, _DOUBTFUL, _HOPELESS = 0.6, -0.9, -1.6


class Whisper:
    def __init__(self, domain_prompt: str = "", threads: int = 1) -> None:
        folder = whisper_folder()
        from tokenizers import Tokenizer

        self._network = Network(folder, threads)
        self._tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        self._domain_prompt = domain_prompt

    def _decode(self, encoded: Sound, prompt: str, seconds: float) -> tuple[list[Hypothesis], bool]:
        """The hypotheses that could have been said, and whether the best one was among them."""
        # Only Hangul and digits: the model keeps no other words, and a prompt must not spell a control token.
        prompt = " ".join(re.sub(r"[^가-힣\d.,?]", " ", prompt).split())
        before = self._tokenizer.encode(" " + prompt, add_special_tokens=False).tokens[-_MOST_PROMPT_TOKENS:]
        before = [token for token in before if token in self._network.ids]
        start = ["<|startofprev|>", *before, *_TASK] if prompt else _TASK
        most = min(int(_TOKENS_A_SECOND * seconds) + 8, _MOST_TOKENS - len(start))
        found, no_speech = self._network.search(encoded, start, most)
        means = [score / len(tokens) for score, tokens in found]
        if max(means) < (_DOUBTFUL if no_speech > _NO_SPEECH else _HOPELESS):
            return [], True
        hypotheses: list[Hypothesis | None] = []
        for (score, tokens), mean in zip(found, means, strict=True):
            ids = [self._tokenizer.token_to_id(self._network.tokens[token]) or 0 for token in tokens]
            text = self._tokenizer.decode(ids).replace("\ufffd", "")
            said = letters(text)
            is_runaway = len(tokens) >= most or len(said) > _LETTERS_A_SECOND * seconds + 2 or _LOOP.search(said)
            details = {"mean_score": round(mean, 3)}
            hypotheses.append(
                None if is_runaway else Hypothesis(write_digits(text), round(score, 3), "whisper", details)
            )
        best = letters(hypotheses[0].text) if hypotheses[0] else ""
        is_echo = len(best) >= _SHORTEST_ECHO and best in letters(prompt)
        return distinct(sorted(filter(None, hypotheses), key=lambda hypothesis: -(hypothesis.score or 0))), bool(
            best
        ) and not is_echo

    def recognize(self, samples: Samples, steering: Steering) -> list[Hypothesis]:
        seconds = len(samples) / RATE
        # Telephone speech is heard a little better with all of its silence.
        encoded = self._network.encode(samples, in_full=is_narrowband(samples))
        prompt = " ".join([steering.prompt, ", ".join(steering.words), self._domain_prompt])
        hypotheses, is_sound = self._decode(encoded, prompt, seconds)
        # The prompt's words may really have been said; then Whisper hears them without it too.
        if not is_sound:
            hypotheses, is_sound = self._decode(encoded, "", seconds)
        return hypotheses
