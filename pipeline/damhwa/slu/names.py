"""Personal words: the people, places and other names that one user talks about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from damhwa.formats.contacts import PERSON, read_contacts
from damhwa.korean.lexicon import Lexicon
from damhwa.korean.pronunciation import sounds
from damhwa.korean.text import compose, letters
from damhwa.runtime.errors import InputError
from damhwa.slu.entities import Dictionary

MAX_NAMES, MAX_NAME_LETTERS = 20_000, 20
_SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송류유전홍고문양손배백허"
    "남심노하곽성차주우구민진나지엄채원천방공현함변염여추도소석선설마길연위표명기반왕금옥육인맹제모탁국어은편용예봉경"
)


class Names:
    """Words by entity type. A person's given name is listed beside the full one."""

    def __init__(self, words: Mapping[str, Iterable[str]] | None = None) -> None:
        self.words: dict[str, list[str]] = {}
        for kind, texts in (words or {}).items():
            listed = {" ".join(compose(text).split()) for text in ([texts] if isinstance(texts, str) else texts)}
            if kind == PERSON:
                listed |= {name[1:] for name in listed if re.fullmatch(f"[{_SURNAMES}][가-힣]{{2}}", name)}
            if usable := sorted(text for text in listed if 2 <= len(letters(text)) <= MAX_NAME_LETTERS):
                self.words[kind] = usable

    def __bool__(self) -> bool:
        return bool(self.words)

    def __or__(self, other: "Names") -> "Names":
        return Names(
            {kind: [*self.words.get(kind, ()), *other.words.get(kind, ())] for kind in self.words | other.words}
        )

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary({kind: map(letters, texts) for kind, texts in self.words.items()})

    @cached_property
    def by_sound(self) -> dict[str, str]:
        return {sounds(letters(text)): text for texts in self.words.values() for text in texts}

    @classmethod
    def read(cls, path: str | Path, types: Iterable[str] = (), lexicon: Lexicon | None = None) -> "Names":
        """A text, CSV or vCard file. `types` are a domain's own entity types, besides people and places."""
        type_names = dict.fromkeys(types, ()) | dict((lexicon or Lexicon.of()).type_names)
        words = defaultdict(list)
        for count, (kind, name) in enumerate(read_contacts(Path(path), type_names)):
            if count == MAX_NAMES:
                raise InputError(f"{path}: more than the limit of {MAX_NAMES:,} names")
            words[kind].append(name)
        if not (names := cls(words)):
            raise InputError(f"{path}: holds no names of 2 to {MAX_NAME_LETTERS} letters")
        return names
