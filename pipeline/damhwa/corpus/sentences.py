"""Sentences and dialogues that are written out as they are: `{date:내일} 회의 잡고 [request alarm-add] 깨워 줘`."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from damhwa.core.turns import WRITTEN, Entity, Part, SemanticForm, Turn
from damhwa.formats.text_files import read_text
from damhwa.korean.text import compose

_DIALOGUE = "dialogue"
_TAGS = re.compile(r"\[ ?([^\s\[\]]+) ([^\s\[\]]+)( repeat)? ?\]")
_ENTITY = re.compile(r"\{([\w-]+)(?:/([\w-]+))?: ?([^{}]*?[^{} ]) ?\}")


@dataclass(frozen=True)
class Written:
    """A dialogue, or a user's turn alone."""

    turns: tuple[Turn, ...]
    places: tuple[str, ...]
    """Each turn's `file:line`."""

    @property
    def hash(self) -> int:
        return zlib.crc32("\n".join(turn.text or "" for turn in self.turns).encode())


def _part(act: str, concept: str, marked: str, offset: int) -> Part:
    text, done, entities = "", 0, []
    for mark in _ENTITY.finditer(marked):
        text += marked[done : mark.start()]
        start = offset + len(text)
        entities.append(Entity(mark[1], mark[3], start, start + len(mark[3]), role=mark[2]))
        text, done = text + mark[3], mark.end()
    text += marked[done:]
    if stray := re.search(r"[{}\[\]]", text):
        raise ValueError(f"unexpected {stray[0]}; write {{TYPE:words}}, {{TYPE/ROLE:words}} or [ACT CONCEPT]")
    if not text:
        raise ValueError("there are no words after the tags")
    return Part(act, concept, tuple(entities), text)


def read_turn(line: str, tags: str = "") -> Turn:
    """`tags` are for a line that begins with none. Raises ValueError."""
    is_system, marked = line.startswith(">"), line.removeprefix(">").strip()
    if not _TAGS.match(marked):
        if not tags:
            raise ValueError("a dialogue's line should begin with [ACT CONCEPT]")
        marked = f"[{tags}] {marked}"
    marks, parts, offset = list(_TAGS.finditer(marked)), [], 0
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(marked)], strict=True):
        parts.append(part := _part(mark[1], mark[2], marked[mark.end() : end].strip(), offset))
        offset += len(part.text or "") + 1
    text = " ".join(part.text or "" for part in parts)
    extra = {"phrasing": f"{WRITTEN}{zlib.crc32(text.encode()):08x}"} | ({"repeat": True} if marks[0][3] else {})
    return Turn(speaker="system" if is_system else "user", text=text, extra=extra).meaning(SemanticForm.of_parts(parts))


def _sections(path: Path) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each header, with the lines under it and their places."""
    header, lines = "", list[tuple[str, str]]()
    for number, text in enumerate(compose(read_text(path)).split("\n"), 1):
        if (text := " ".join(text.split())).startswith("##"):
            yield header, lines
            header, lines = text[2:].strip(), []
        elif text and not text.startswith("#"):
            lines.append((text, f"{path}:{number}"))
    yield header, lines


def read_sentences(path: Path, mistakes: list[str]) -> Iterator[Written]:
    for header, lines in _sections(path):
        is_dialogue, read = header.lower() == _DIALOGUE, []
        if lines and not is_dialogue and len(header.split()) != 2:
            mistakes.append(f"{lines[0][1]}: needs a header '## ACT CONCEPT' or '## {_DIALOGUE}' above it")
            continue
        for line, place in lines:
            try:
                read.append((read_turn(line, "" if is_dialogue else header), place))
            except ValueError as error:
                mistakes.append(f"{place}: {error}")
        for group in [read] if is_dialogue and read else ([each] for each in read):
            yield Written(*zip(*group, strict=True))


def as_dialogue(written: Written, name: str, split: str) -> list[Turn]:
    return [replace(turn, id=f"{name}-{at}", dialogue=name, split=split) for at, turn in enumerate(written.turns)]
