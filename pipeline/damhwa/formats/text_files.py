"""Text files and tables as people save them."""

import codecs
import csv
import io
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from damhwa.korean.text import compose
from damhwa.runtime.errors import InputError

MAX_TEXT_BYTES = 2**30
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_LINES_ABOVE_HEADER = 20

csv.field_size_limit(2**24)


def _as_text(file: BinaryIO, path: Path) -> TextIO:
    is_utf16 = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    for encoding in ["utf-16"] if is_utf16 else ["utf-8-sig", "cp949"]:
        file.seek(0)
        with suppress(UnicodeDecodeError):
            if not any("\0" in part for part in codecs.iterdecode(iter(partial(file.read, 2**16), b""), encoding)):
                file.seek(0)
                return io.TextIOWrapper(file, encoding)
    raise InputError(f"{path}: not UTF-8, UTF-16 with a byte-order mark, or CP949 text; save it as UTF-8")


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8, UTF-16 or CP949 file, with plain line ends."""
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise InputError(f"{path}: larger than the limit of 1 GiB; split it first")
        with path.open("rb") as file, _as_text(file if file.seekable() else io.BytesIO(file.read()), path) as text:
            yield from text
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    return "".join(read_lines(path))


def decode_text(data: bytes, path: Path) -> str:
    return _as_text(io.BytesIO(data), path).read()


def column_name(cell: str) -> str:
    return "_".join(compose(cell).lower().replace("-", " ").split())


def protect(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula. `table` takes the apostrophe off again."""
    return "'" + cell if cell.startswith(_FORMULA_STARTS) else cell


def _unprotect(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


def find_header(text: str, known: Collection[str]) -> tuple[int, str] | None:
    """The line number and separator of the first lines' best header: the one with the most known columns."""
    lines = text.split("\n", _LINES_ABOVE_HEADER)[:_LINES_ABOVE_HEADER]
    matches = {
        (number, separator): sum(
            column_name(cell) in known for cell in next(csv.reader([line], delimiter=separator), [])
        )
        for number, line in enumerate(lines)
        for separator in ",;\t|"
    }
    best = max(matches, key=matches.__getitem__)
    return best if matches[best] else None


def _cells(text: str, separator: str) -> Any:
    def reader(**style: Any) -> Any:
        return csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True, **style)

    try:
        if separator == "\t":
            deque(reader(), maxlen=0)
    except csv.Error:  # plain TSV, such as Common Voice's, quotes nothing
        return reader(quoting=csv.QUOTE_NONE)
    return reader()


def table(path: Path, text: str, known: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled row of a CSV text with its line number. Known columns get their usual names."""
    found = find_header(text, known)
    if found is None:
        raise InputError(f"{path}: no header row with any of the columns {', '.join(list(known)[:6])}")
    skipped, separator = found
    rows = _cells(text.split("\n", skipped)[-1], separator)
    try:
        header = [column_name(cell) if column_name(cell) in known else _unprotect(cell.strip()) for cell in next(rows)]
        if twice := [name for name in header if name and header.count(name) > 1]:
            raise InputError(f"{path}: the column {twice[0]} appears twice")
        for cells in rows:
            line = skipped + rows.line_num
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(f"{path}, line {line}: more cells than columns; quote cells that hold '{separator}'")
            names = (name or f"column_{number}" for number, name in enumerate(header, 1))
            named = zip(names, map(str.strip, cells), strict=False)
            if row := {name: _unprotect(cell) for name, cell in named if cell}:
                yield line, row
    except csv.Error as error:
        raise InputError(f"{path}, line {skipped + rows.line_num}: {error}") from error
