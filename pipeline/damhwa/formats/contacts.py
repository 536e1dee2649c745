"""Files of personal words: lists, tables and vCards."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from damhwa.formats.text_files import column_name, find_header, read_text, table
from damhwa.korean.text import compose
from damhwa.runtime.errors import InputError

PERSON = "person"
# What any address book holds.
_CONTACT_TYPES = {PERSON: ("people", "사람", "인물"), "place": ("places", "location", "장소")}
_NAME_COLUMNS = ("name", "text", "full_name", "display_name", "이름", "성명")
_SURNAME_COLUMNS = ("last_name", "family_name", "성")
_GIVEN_COLUMNS = ("first_name", "given_name")
_TYPE_COLUMNS = ("type", "kind", "종류", "유형", "구분")


def read_contacts(path: Path, type_names: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, str]]:
    """Each word's type and text. `type_names` has a domain's entity types, with what else a file may call them."""
    types = (*_CONTACT_TYPES.items(), *type_names.items())
    known = {column_name(name): kind for kind, others in types for name in (kind, *others)}
    text = compose(read_text(path))
    columns = [*_NAME_COLUMNS, *_SURNAME_COLUMNS, *_GIVEN_COLUMNS, *_TYPE_COLUMNS, *known]
    if re.search(r"^BEGIN:VCARD", text, re.IGNORECASE | re.MULTILINE):
        return ((known[PERSON], name) for name in _from_vcards(path, text))
    if typed := _without_header(text, known):
        return _from_lines(path, typed, known)
    if path.suffix.lower() in (".csv", ".tsv") and (find_header(text, columns) or re.search("[,;\t]", text)):
        return _from_rows(path, table(path, text, columns), known)
    return _from_lines(path, text, known)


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
            label, has_type, names = line.replace("：", ":").partition(":")
            if not has_type:
                label, names = PERSON, line
            kind = _type(label, known, f"{path}, line {number}")
            yield from ((kind, name.strip(' "')) for name in re.split("[,;\t]", names))


def _cell(row: Mapping[str, str], columns: Iterable[str]) -> str:
    return next((row[column] for column in columns if column in row), "")


def _full_name(row: Mapping[str, str]) -> str:
    name, surname, given = (_cell(row, columns) for columns in (_NAME_COLUMNS, _SURNAME_COLUMNS, _GIVEN_COLUMNS))
    if not name:
        return given and surname + given
    # Korean exports put a given name under 이름, beside 성.
    has_surname = len(name) > 2 and surname in name
    is_made_of_both = given and name in (surname + given, f"{given} {surname}")
    return name if has_surname or is_made_of_both else surname + name


def _from_rows(
    path: Path, rows: Iterable[tuple[int, dict[str, str]]], known: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    for line, row in rows:
        if name := _full_name(row):
            yield _type(_cell(row, _TYPE_COLUMNS) or PERSON, known, f"{path}, line {line}"), name
        yield from ((known[column], cell) for column, cell in row.items() if column in known)


def _from_vcards(path: Path, text: str) -> Iterator[str]:
    import vobject

    text = re.sub(r"(?m)[ \t]+$", "", text)
    try:
        for card in vobject.readComponents(text, allowQP=True, ignoreUnreadable=True):
            # Phones write FN in Western order, 서준 박, where N has the parts.
            parts = [part for n in card.contents.get("n", ()) for part in (n.value.family, n.value.given)]
            if parts and all(isinstance(part, str) and re.fullmatch("[가-힣]+", part) for part in parts):
                yield "".join(parts)
            else:
                yield from (line.value for line in card.contents.get("fn", ()))
            yield from (line.value for line in card.contents.get("nickname", ()))
    except (vobject.base.VObjectError, ValueError, LookupError, AttributeError) as error:
        raise InputError(f"{path}: not readable as vCards ({error})") from error
