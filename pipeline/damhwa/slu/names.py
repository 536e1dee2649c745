"""Personal words: the people, places and events that one user talks about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from damhwa.formats.text_files import column_name, find_header, read_text, table
from damhwa.korean.pronunciation import sounds
from damhwa.korean.text import compose, letters
from damhwa.runtime.errors import InputError
from damhwa.slu.entities import Dictionary

MAX_NAMES, MAX_NAME_LETTERS = 20_000, 20
_TYPES = {
    **dict.fromkeys(("person", "people", "사람", "인물"), "person"),
    **dict.fromkeys(("place", "places", "location", "장소"), "place"),
    **dict.fromkeys(("content", "event", "events", "일정", "내용", "행사"), "content"),
}
_NAME_COLUMNS = ("name", "text", "full_name", "display_name", "이름", "성명")
_SURNAME_COLUMNS = ("last_name", "family_name", "성")
_GIVEN_COLUMNS = ("first_name", "given_name")
_TYPE_COLUMNS = ("type", "kind", "종류", "유형", "구분")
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
            if kind == "person":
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
    def read(cls, path: str | Path, types: Iterable[str] = ()) -> "Names":
        """A text, CSV or vCard file. `types` are a domain's own entity types, besides person, place and content."""
        path, known = Path(path), _TYPES | {kind: kind for kind in types}
        text, words = compose(read_text(path)), defaultdict(list)
        columns = [*_NAME_COLUMNS, *_SURNAME_COLUMNS, *_GIVEN_COLUMNS, *_TYPE_COLUMNS, *known]
        if re.search(r"^BEGIN:VCARD", text, re.IGNORECASE | re.MULTILINE):
            found = _from_vcards(path, text)
        elif typed := _without_header(text, known):
            found = _from_lines(path, typed, known)
        elif path.suffix.lower() in (".csv", ".tsv") and (find_header(text, columns) or re.search("[,;\t]", text)):
            found = _from_rows(path, table(path, text, columns), known)
        else:
            found = _from_lines(path, text, known)
        for count, (kind, name) in enumerate(found):
            if count == MAX_NAMES:
                raise InputError(f"{path}: more than the limit of {MAX_NAMES:,} names")
            words[kind].append(name)
        if not (names := cls(words)):
            raise InputError(f"{path}: holds no names of 2 to {MAX_NAME_LETTERS} letters")
        return names


def _type(word: str, known: Mapping[str, str], where: str) -> str:
    if column_name(word) not in known:
        raise InputError(f"{where}: {word!r} is not one of the types {', '.join(sorted(set(known.values())))}")
    return known[column_name(word)]


def _without_header(text: str, known: Mapping[str, str]) -> str | None:
    """Rows of a name and its type, as lines of `type: name`; None if the text is not such rows."""
    lines, typed, type_comes_last = [], 0, False
    for line in text.split("\n"):
        cells = list(filter(None, (cell.strip(' "') for cell in re.split("[,;\t|]", line))))
        kinds = [cell for cell in cells if column_name(cell) in known]
        others = [cell for cell in cells if cell not in kinds]
        if any(column_name(cell) in (*_NAME_COLUMNS, *_GIVEN_COLUMNS) for cell in others) or len(kinds) > 1:
            return None
        lines.append(f"{kinds[0]}: {others[0]}" if kinds and others else line)
        typed += bool(kinds and others)
        type_comes_last |= len(cells) == 2 and cells[1:] == kinds
    # One line that begins with a type may be a header: person,notes.
    return "\n".join(lines) if typed > 1 or type_comes_last else None


def _from_lines(path: Path, text: str, known: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            kind, has_type, names = line.replace("：", ":").partition(":")
            kind, names = (_type(kind, known, f"{path}, line {number}"), names) if has_type else ("person", line)
            yield from ((kind, name.strip(' "')) for name in re.split("[,;\t]", names))


def _from_rows(
    path: Path, rows: Iterable[tuple[int, dict[str, str]]], known: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    for line, row in rows:
        name, surname, given, kind = (
            next((row[column] for column in columns if column in row), "")
            for columns in (_NAME_COLUMNS, _SURNAME_COLUMNS, _GIVEN_COLUMNS, _TYPE_COLUMNS)
        )
        # Korean exports put a given name under 이름, beside 성.
        is_whole = (len(name) > 2 and surname in name) or (given and name in (surname + given, f"{given} {surname}"))
        if name or given:
            full = name if is_whole else surname + (name or given)
            yield _type(kind, known, f"{path}, line {line}") if kind else "person", full
        yield from ((known[column], cell) for column, cell in row.items() if column in known)


def _from_vcards(path: Path, text: str) -> Iterator[tuple[str, str]]:
    import vobject

    text = re.sub(r"(?m)[ \t]+$", "", text)
    try:
        for card in vobject.readComponents(text, allowQP=True, ignoreUnreadable=True):
            # Phones write FN in Western order, 서준 박, where N has the parts.
            parts = [part for n in card.contents.get("n", ()) for part in (n.value.family, n.value.given)]
            if parts and all(isinstance(part, str) and re.fullmatch("[가-힣]+", part) for part in parts):
                yield "person", "".join(parts)
            else:
                yield from (("person", line.value) for line in card.contents.get("fn", ()))
            yield from (("person", line.value) for line in card.contents.get("nickname", ()))
    except (vobject.base.VObjectError, ValueError, LookupError, AttributeError) as error:
        raise InputError(f"{path}: not readable as vCards ({error})") from error
