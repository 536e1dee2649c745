"""The words that mean something in one domain alone: the `lexicon` of its domain.yaml."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from damhwa.runtime.resources import built_in_domain


@dataclass(frozen=True)
class Lexicon:
    hour_cues: Mapping[str, Sequence[str]]
    """Words that settle a bare hour, by the hours that they allow, such as `4-12`."""
    early_cues: Sequence[str]
    """Words beside which 5 to 7 o'clock is more likely in the morning."""
    arranging: Sequence[str]
    """Stems of verbs that are in the past tense while their date is still ahead."""
    arranged: Sequence[str]
    """Those verbs before a noun, whose clause says nothing of the sentence's tense."""
    type_names: Mapping[str, Sequence[str]]
    """What else a file of personal words may call each entity type."""
    opening_acts: Sequence[str]
    """Speech acts that can bring up a new task in place of an answer."""
    reacting_acts: Sequence[str]
    """Speech acts that take their concept from the turn before."""

    @classmethod
    def of(cls, given: Mapping[str, Any] | None = None) -> "Lexicon":
        """Whatever is not given is the built-in domain's."""
        own = {name: words for name, words in (given or {}).items() if words is not None}
        missing = [field.name for field in fields(cls) if field.name not in own]
        return cls(**own, **{name: _built_in()[name] for name in missing})


NO_WORDS = Lexicon({}, (), (), (), {}, (), ())


@cache
def _built_in() -> dict[str, Any]:
    import yaml

    return yaml.load((built_in_domain(None) / "domain.yaml").read_bytes(), yaml.BaseLoader)["lexicon"]


def pattern_of(words: Iterable[str]) -> str:
    """For any of the words, with or without their spaces. Of no words, it matches nothing."""
    return "|".join(r"\s*".join(map(re.escape, word.split())) for word in words) or "(?!)"
