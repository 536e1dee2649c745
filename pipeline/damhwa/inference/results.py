"""What was heard or read, as a result row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from damhwa.core.turns import NO_CONCEPT, Hypothesis, SemanticForm, Turn
from damhwa.inference.cascade import Recognition
from damhwa.inference.reader import Meaning
from damhwa.korean.text import letters
from damhwa.rerank.ranking import Ranking

# Below this confidence a result is `unsure`. Higher makes `ok` safer, and rarer.
OK_CONFIDENCE = 0.6


def understood(row: Turn, text: str, meaning: Meaning) -> Turn:
    form, confidence = meaning
    result = replace(row, text=text, confidence=round(confidence, 3)).meaning(form)
    return replace(result, status="ok" if confidence >= OK_CONFIDENCE else "unsure")


def _in_order(heard: Sequence[Hypothesis], ranking: Ranking, final: SemanticForm) -> Iterator[Hypothesis]:
    """Each candidate with its form, once for each list that has it."""
    best_score = ranking.scores[ranking.order[0]]
    for index in ranking.order:
        candidate = ranking.pool.candidates[index]
        form = final if index == ranking.order[0] else ranking.pool.parses[index].form
        details = {
            "was": index + 1,
            "ranker_score": round(float(ranking.scores[index] - best_score), 3),
            "speech_act": form.speech_act,
            "concept": form.concept,
            "entities": [{"type": e.type, "text": e.text, "start": e.start, "end": e.end} for e in form.entities],
        }
        listed = [hypothesis for hypothesis in heard if letters(hypothesis.text) == candidate.letters]
        for hypothesis in listed or [Hypothesis(candidate.text, engine=candidate.origin)]:
            yield replace(hypothesis, text=candidate.text, extra={**hypothesis.extra, **details}, pieces=())


def ranked(row: Turn, heard: Sequence[Hypothesis], ranking: Ranking, meaning: Meaning) -> Turn:
    engines = sorted({hypothesis.engine for hypothesis in heard if hypothesis.engine})
    return replace(
        understood(row, ranking.winner.text, meaning),
        engine="+".join(engines) or None,
        reasons=ranking.reasons,
        hypotheses=tuple(_in_order(heard, ranking, meaning.form)),
    )


def not_korean(row: Turn, text: str) -> Turn:
    return replace(row, text=text, concept=NO_CONCEPT, entities=(), status="unsure", confidence=0.0)


def unranked(row: Turn, recognition: Recognition) -> Turn:
    """Silence, speech that was not understood, or another language."""
    if not recognition.hypotheses:
        return replace(row, text="", status="unsure" if recognition.is_speech else "no-speech", confidence=0.0)
    foreign = replace(recognition.hypotheses[0], pieces=())
    return replace(not_korean(row, foreign.text), engine=foreign.engine, hypotheses=(foreign,))
