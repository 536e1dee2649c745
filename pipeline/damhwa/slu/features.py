"""The sentential features F of the paper's equations 1 and 2."""

from collections.abc import Sequence
from itertools import pairwise

from damhwa.core.context import Context
from damhwa.korean.morphemes import Morpheme
from damhwa.slu.entities import Span
from damhwa.slu.utterance import Utterance

_ENDING_MORPHEMES = 4


def word_feature(morpheme: Morpheme) -> str:
    return f"w{morpheme.form}/{morpheme.tag}"


def sentence_features(utterance: Utterance, spans: Sequence[Span]) -> list[str]:
    """Morphemes with their POS and POS bigrams, as in the paper; and endings and letter n-grams, which survive slips.

    An entity counts as its type, so that what is learned of one value holds for all.
    """
    words, tags = ["^"], ["^"]
    for morpheme in utterance.analysis.morphemes:
        span = next((span for span in spans if span.start <= morpheme.start < span.end), None)
        word = f"<{span.type}>" if span else f"{morpheme.form}/{morpheme.tag}"
        if not span or word != words[-1]:
            words.append(word)
            tags.append(word if span else morpheme.tag)
    shape = utterance.letters
    for kind, start, end in reversed(spans):
        shape = shape[:start] + kind[:2] + shape[end:]
    shape = f"^{shape}$"
    features = [
        *(map(word_feature, utterance.analysis.morphemes)),
        *(f"W{word}" for word in words),
        *(f"t{a} {b}" for a, b in pairwise([*tags, "$"])),
        *(f"b{a} {b}" for a, b in pairwise([*words, "$"])),
        *(f"e{word}" for word in words[-_ENDING_MORPHEMES:]),
        *(f"c{shape[at : at + size]}" for size in (2, 3) for at in range(len(shape) - size + 1)),
        f"n{len(words).bit_length()}",
        "s" + "+".join(sorted({span.type for span in spans})),
    ]
    if utterance.text.endswith("?"):
        features.append("?")
    return list(dict.fromkeys(features))


def question_features(context: Context) -> list[str]:
    """The same words are a request in the open, and a response after a question."""
    question = context.open_question
    return [f"Q{question.speech_act}", f"F{context.asked_field}"] if question else []
