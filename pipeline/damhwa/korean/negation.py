"""Negation, and a request's verb with another ending, such as a prohibition's."""

from collections.abc import Iterator, Sequence

from damhwa.korean.morphemes import Morpheme, analyse, kiwi

_NEGATORS = {("말", "VX"), ("말", "VV"), ("않", "VX"), ("안", "MAG"), ("못", "MAG"), ("못하", "VX"), ("피하", "VV")}
_NEGATORS |= {("자제", "NNG"), ("금지", "NNG"), ("보류", "NNG"), ("삼가", "VV"), ("싫", "VA")}
_FAILINGS = ("잊", "잊어버리", "까먹", "놓치", "늦", "빼먹", "깜빡", "깜박", "빠뜨리", "지각", "일어나", "헷갈리")
_REACH = 3  # morphemes between a negator and its verb
_AFTER_THE_VERB = ("EC", "EF", "EP", "VX", "JX", "SF", "MAG")
_NOT_ACTIONS = ("있", "되", "드리", "바라", "원하", "부탁")
FORBIDDING = (
    ("지", " 마"),
    ("지", " 마세요"),
    ("지", " 말아 줘"),
    ("지", " 말아 주세요"),
    ("지", "는 마요"),
    ("지", " 않아도 돼요"),
    ("지", " 마십시오"),
    ("을", " 필요 없어요"),
    ("는", " 건 안 돼요"),
)
"""An ending for the verb, and the words after it."""


def negations(morphemes: Sequence[Morpheme]) -> Iterator[Morpheme]:
    """Without those that only urge, as in 잊지 말고 and 안 늦게."""
    for at, morpheme in enumerate(morphemes):
        if (morpheme.form, morpheme.tag) in _NEGATORS:
            near = morphemes[at + 1 : at + 2] if morpheme.tag == "MAG" else morphemes[max(0, at - _REACH) : at]
            if not any(other.form in _FAILINGS for other in near):
                yield morpheme


def with_ending(request: str, wording: tuple[str, str], kept: int = 0) -> str | None:
    """예약해 주세요 as 예약하지 마세요. None unless it is one clause, with its verb after `kept` characters."""
    morphemes = list(analyse(request).morphemes)
    if any(negations(morphemes)):
        return None
    while morphemes and morphemes[-1].tag in _AFTER_THE_VERB:
        morphemes.pop()
    if not morphemes or (verb := morphemes[-1]).tag not in ("VV", "XSV") or verb.start < kept:
        return None
    has_other_clause = any(morpheme.tag in ("EC", "EF") for morpheme in morphemes)
    if has_other_clause or any(morpheme.form in _NOT_ACTIONS for morpheme in morphemes[-2:]):
        return None
    ending, rest = wording
    inflected = kiwi().join([(verb.form, "VV"), (ending, "EC" if ending in ("지", "고") else "ETM")])
    return request[: verb.start] + inflected + rest
