"""What was heard or read, as a result row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from damhwa.core.turns import NO_CONCEPT, Hypothesis, SemanticForm, Turn
from damhwa.inference.cascade import Recognition
from damhwa.korean.text import letters
from damhwa.rerank.ranking import Ranking

# Below this confidence a result is `unsure`. Higher makes `ok` safer, and rarer.
OK_CONFIDENCE = 0.6


def understood(row: Turn, text: str, form: SemanticForm, confidence: float) -> Turn:
    result = replace(row, text=text, confidence=round(confidence, 3)).meaning(form)
    return replace(result, status="ok" if confidence >= OK_CONFIDENCE else "unsure")


def _in_order(heard: Sequence[Hypothesis], ranking: Ranking) -> Iterator[Hypothesis]:
    """Each candidate with its form, once for each list that has it."""
    best_score = ranking.scores[ranking.order[0]]
    for index in ranking.order:
        candidate, form = ranking.pool.candidates[index], ranking.pool.parses[index].form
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


def ranked(row: Turn, heard: Sequence[Hypothesis], ranking: Ranking) -> Turn:
    engines = sorted({hypothesis.engine for hypothesis in heard if hypothesis.engine})
    return replace(
        understood(row, ranking.winner.text, ranking.form, ranking.confidence),
        engine="+".join(engines) or None,
        reasons=ranking.reasons,
        hypotheses=tuple(_in_order(heard, ranking)),
    )


def unranked(row: Turn, recognition: Recognition) -> Turn:
    """Silence, speech that was not understood, or another language."""
    if not recognition.hypotheses:
        return replace(row, text="", status="unsure" if recognition.is_speech else "no-speech", confidence=0.0)
    foreign = replace(recognition.hypotheses[0], pieces=())
    result = replace(row, text=foreign.text, engine=foreign.engine, hypotheses=(foreign,))
    return replace(result, concept=NO_CONCEPT, entities=(), status="unsure", confidence=0.0)
