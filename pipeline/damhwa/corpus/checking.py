"""Weak spots of a domain that loads: unsayable words, and thin coverage."""

import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from damhwa.corpus.domain import Domain
from damhwa.corpus.generation import Generator
from damhwa.corpus.templates import Slot, walk
from damhwa.runtime.errors import UsageError
from damhwa.runtime.resources import CORPORA

_SAMPLE_PAIRS = 10_000
_FEWEST_PHRASINGS, _FEWEST_NAMES = 8, 30
# Hangul, digits and punctuation are said as written, and capitals letter by letter.
_UNSAYABLE = re.compile(r"""[A-Za-z]*[a-z][A-Za-z]*|[^가-힣A-Z\d\s.,?!:'"·-]+""")


def new_domain(folder: Path) -> None:
    if folder.is_file() or any(folder.glob("*")):
        raise UsageError(f"{folder} is not empty; name a new folder")
    for source in (CORPORA / "example").rglob("*.*"):
        target = folder / source.relative_to(CORPORA / "example")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def unsayable_words(domain: Domain) -> Iterator[str]:
    """Vosk can say any Hangul. Other writing would be dropped or read letter by letter."""
    user_phrasings = (lines for name, lines in domain.phrasings.items() if name in domain.flows.user)
    for line in (line for lines in (*user_phrasings, *domain.words.values()) for line in lines):
        for word in (
            word for node in walk(line.template) if isinstance(node, str) for word in _UNSAYABLE.findall(node)
        ):
            yield f"{line.where}: Vosk cannot say {word!r}; write it in Hangul, as it sounds"


def thin_coverage(domain: Domain) -> Iterator[str]:
    turns = list(Generator(domain, "all", 0).turns(_SAMPLE_PAIRS))
    moves = Counter(str(turn.extra["phrasing"]).rpartition("/")[0] for turn in turns)
    for name, lines in domain.phrasings.items():
        if not moves[name]:
            yield f"{lines[0].where}: the move '{name}' never came up in {_SAMPLE_PAIRS:,} turns"
        elif name in domain.flows.user and len(lines) < _FEWEST_PHRASINGS:
            yield f"{lines[0].where}: the move '{name}' has {len(lines)} phrasings; write at least {_FEWEST_PHRASINGS}"
        for line in lines:
            if line.concept == "none" and any(isinstance(node, Slot) for node in walk(line.template)):
                yield f"{line.where}: a turn whose concept is none has no entities; write <list> for {{list}}"

    tags, where = domain.tags, domain.folder / "domain.yaml"
    values = defaultdict(set)
    for entity in (entity for turn in turns for entity in turn.entities or ()):
        values[entity.type].add(entity.text)
    used = {tag for turn in turns for tag in (turn.speech_act, turn.concept)} | values.keys()
    if unused := [tag for tag in (*tags.speech_acts, *tags.concepts, *tags.entities) if tag not in used]:
        yield f"{where}: no turn is tagged {', '.join(unused)}"
    for name, kind in tags.entities.items():
        if kind == "name" and 0 < len(values[name]) < _FEWEST_NAMES:
            yield f"{where}: '{name}' has {len(values[name])} values; new ones are found better from {_FEWEST_NAMES} on"
