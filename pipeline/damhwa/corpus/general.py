"""The Korean that every domain has without writing it: yes and no, hesitation, prohibitions and other subjects."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from damhwa.core.context import Context
from damhwa.core.turns import NO_CONCEPT, Turn
from damhwa.corpus.sentences import read_sentences
from damhwa.korean.morphemes import analyse
from damhwa.korean.negation import FORBIDDING, with_ending
from damhwa.runtime.resources import CORPORA

_Example = tuple[Turn, Context]
_ANSWER, _HESITATION = "same", "hesitation"
_CONTEXTS_AN_ANSWER = 3
_SHARE_AFTER_A_QUESTION = 0.25
_TELLING_SHARE = 0.02  # of the domain's phrasings; a noun in more of them belongs to its subject
_MOST_PROHIBITIONS_A_TASK = 120


def _nouns(turn: Turn) -> set[str]:
    return {morpheme.form for morpheme in analyse(turn.text or "").morphemes if morpheme.tag in ("NNG", "NNP")}


def _prohibitions(requests: Sequence[_Example], dice: random.Random) -> Iterator[_Example]:
    by_concept = defaultdict(list)
    for turn, context in requests:
        by_concept[turn.concept].append((turn, context))
    for own in by_concept.values():
        for turn, context in dice.sample(own, min(len(own), _MOST_PROHIBITIONS_A_TASK)):
            kept = max((entity.end or 0 for entity in turn.entities or ()), default=0)
            if text := with_ending(turn.text or "", dice.choice(FORBIDDING), kept):
                extra = {"phrasing": f"forbidden/{turn.extra.get('phrasing', text)}"}
                yield (
                    Turn(text=text, speech_act="reject", concept=turn.concept, entities=turn.entities, extra=extra),
                    context,
                )


def _telling_nouns(tasks: Sequence[_Example]) -> set[str]:
    uses = Counter(noun for turn, _ in tasks for noun in _nouns(turn))
    return {noun for noun, count in uses.items() if count > max(1, _TELLING_SHARE * len(tasks))}


def _sentences() -> Iterator[Turn]:
    for written in read_sentences(CORPORA / "general" / "sentences.txt", []):
        yield replace(written.turns[0], extra={"phrasing": f"general/{written.hash:08x}"})


def _answers(turn: Turn, yes_or_no: Sequence[Context], dice: random.Random) -> Iterator[_Example]:
    for context in dice.choices(yes_or_no, k=_CONTEXTS_AN_ANSWER) if yes_or_no else ():
        if question := context.open_question:
            yield replace(turn, concept=question.concept), context


def general_examples(own: Sequence[_Example], acts: Collection[str], concepts: Collection[str]) -> Iterator[_Example]:
    """In the contexts of a domain's own user turns, and with whichever of the usual tags it has."""
    dice, phrasings = random.Random(0), list({turn.source: (turn, context) for turn, context in own}.values())
    tasks = [(turn, context) for turn, context in phrasings if turn.concept != NO_CONCEPT]
    yes_or_no = [context for _, context in own if context.expects_yes_or_no]
    questions = [context for _, context in own if context.asked_field] + yes_or_no
    other_acts = Counter(turn.speech_act for turn, _ in phrasings if turn.concept == NO_CONCEPT and _nouns(turn))
    usual_act, subject = max(other_acts, key=other_acts.__getitem__, default=None), _telling_nouns(tasks)
    for turn in _sentences():
        act = turn.speech_act if turn.speech_act in acts else usual_act
        if turn.concept == _ANSWER:
            yield from _answers(turn, yes_or_no, dice) if turn.speech_act in acts else ()
        elif act and NO_CONCEPT in concepts and not _nouns(turn) & subject:
            is_asked = questions and (turn.concept == _HESITATION or dice.random() < _SHARE_AFTER_A_QUESTION)
            count = _CONTEXTS_AN_ANSWER if turn.concept == _HESITATION else 1
            for context in dice.choices(questions, k=count) if is_asked else [Context()]:
                yield replace(turn, speech_act=act, concept=NO_CONCEPT), context
    if "reject" in acts:
        requests = [(turn, context) for turn, context in tasks if turn.speech_act == "request" and not turn.parts]
        yield from _prohibitions(requests, dice)
