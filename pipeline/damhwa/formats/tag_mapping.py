"""Another corpus's column names and tags, translated into ours."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import yaml

from damhwa.core.turns import Turn
from damhwa.formats.rows import Row
from damhwa.formats.text_files import column_name, read_text, table
from damhwa.korean.text import compose
from damhwa.runtime.errors import InputError

SECTIONS = ("columns", "speakers", "splits", "acts", "intents", "slots")
DEFAULT, KEEP, DROP = "*", "keep", "drop"

# Damhwa trains on every split but `test`, so whatever the source holds out must become that.
_USUAL = {
    "speakers": {"user": "user", "사용자": "user", "system": "system", "assistant": "system", "시스템": "system"},
    "splits": dict.fromkeys("train training 학습 훈련".split(), "train")
    | dict.fromkeys("test dev val valid validation eval 검증 평가 테스트".split(), "test"),
}
_TAG_FIELDS = {
    "speakers": ("speaker", "source_speaker"),
    "splits": ("split", "source_split"),
    "acts": ("speech_act", "source_act"),
    "intents": ("concept", "source_intent"),
}
_TABLE_COLUMNS = ("source", "target", "from", "to")

_Rule = tuple[int, str, str, str]
"""A line, a section, a source name and its target."""


@dataclass
class TagMapping:
    path: Path | None = None
    """Without a file, acts, intents and slots stay as they are."""
    sections: dict[str, dict[str, str]] = field(default_factory=lambda: {name: {} for name in SECTIONS})
    unmapped: dict[tuple[str, str], str] = field(default_factory=dict)
    """Where each section's unknown tags were first met. They are gathered, so that one message names them all."""

    def _target(self, section: str, tag: str, place: str) -> str:
        key, targets = compose(tag).strip().lower(), self.sections[section]
        target = targets.get(key) or _USUAL.get(section, {}).get(key) or targets.get(DEFAULT)
        if target is None and (self.path or section in _USUAL):
            self.unmapped.setdefault((section, key), place)
            return DROP
        return target or KEEP

    def retag(self, row: Row, place: str) -> Row:
        """The row with our speaker, split, act and concept."""
        row = dict(row)
        for section, (name, source_name) in _TAG_FIELDS.items():
            tag = row.get(name)
            if not isinstance(tag, str | int) or not str(tag).strip():
                continue
            target = self._target(section, str(tag), place)
            if target == KEEP or (section in _USUAL and target == str(tag).lower()):
                continue
            row.setdefault(source_name, tag)
            *act, ours = target.split()
            row[name] = None if ours == DROP else ours
            if act and not row.get("speech_act"):
                row["speech_act"] = act[0]
        return row

    def retype(self, turn: Turn, place: str) -> Turn:
        """The turn with our entity types."""
        slots = [(entity, self._target("slots", entity.type, place)) for entity in turn.entities or ()]
        if all(target == KEEP for _, target in slots):
            return turn
        kept = [(slot, slot.type if target == KEEP else target) for slot, target in slots if target != DROP]
        ours = {slot: replace(slot, type=name) for slot, name in kept}
        parts = turn.parts and tuple(
            replace(part, entities=tuple(ours[slot] for slot in part.entities if slot in ours)) for part in turn.parts
        )
        entities = tuple(replace(slot, type=name) for slot, name in kept)
        source_slots = [{"type": slot.type, "text": slot.text} for slot, _ in slots]
        return replace(turn, entities=entities, parts=parts, extra={"source_slots": source_slots, **turn.extra})

    def refuse_unmapped(self) -> None:
        if not self.unmapped:
            return
        lines = []
        for section in SECTIONS:
            if places := {tag: place for (kind, tag), place in self.unmapped.items() if kind == section}:
                lines.append(f"{next(iter(places.values()))}: unmapped {section}: {', '.join(places)}")
        lines.append(f'List them in {self.path or "a --map file"}, or give their section a default, "{DEFAULT}".')
        if any(section == "speakers" for section, _ in self.unmapped):
            lines.append("Speakers are user or system. If they name people, map the column: columns: {speaker: voice}")
        raise InputError("\n".join(lines))


def _yaml_pairs(path: Path, node: yaml.Node) -> Iterator[tuple[int, str, yaml.Node]]:
    if isinstance(node, yaml.ScalarNode) and not node.value:
        return
    if not isinstance(node, yaml.MappingNode) or not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
        raise InputError(f"{path}, line {node.start_mark.line + 1}: should be lines of NAME: VALUE")
    for key, value in node.value:
        yield key.start_mark.line + 1, key.value, value


def _yaml_entries(path: Path, text: str) -> Iterator[_Rule]:
    try:
        # Nodes keep their lines and their repeated keys, and a tag called `yes` stays text.
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", error)
        hint = f'; write the default in quotes, "{DEFAULT}"' if "alias" in str(error) else ""
        raise InputError(f"{path}, line {mark.line + 1 if mark else 1}: not YAML ({problem}){hint}") from None
    for section_line, section, body in _yaml_pairs(path, root) if root else ():
        if section.lower() not in SECTIONS:
            raise InputError(f"{path}, line {section_line}: no section {section}; there are {', '.join(SECTIONS)}")
        for line, source, target in _yaml_pairs(path, body):
            if not isinstance(target, yaml.ScalarNode):
                raise InputError(f"{path}, line {line}: {source} should map to plain text, such as: request alarm-add")
            yield line, section.lower(), source, target.value


def _table_entries(path: Path, text: str) -> Iterator[_Rule]:
    for line, row in table(path, text, _TABLE_COLUMNS):
        kind, _, source = row.get("source", row.get("from", "")).partition(":")
        section = kind.strip().lower().removesuffix("s") + "s"
        if section not in SECTIONS or not source:
            raise InputError(
                f"{path}, line {line}: the source should be SECTION:NAME, such as intents:alarm_set; "
                f"the sections are {', '.join(SECTIONS)}"
            )
        yield line, section, source, row.get("target", row.get("to", ""))


def _fault(section: str, target: str) -> str | None:
    """What the target should have been."""
    if section in _USUAL:
        allowed = dict.fromkeys(_USUAL[section].values())
        return None if target in allowed else " or ".join(allowed)
    # YAML's null, or a word with stray punctuation, must not become a tag.
    is_name = target != "null" and re.fullmatch(r"\w+([-. ]\w+)*", target)
    if section == "columns":
        return None if is_name else "a column name"
    if section == "intents":
        return None if is_name and len(target.split()) <= 2 else f"CONCEPT, ACT CONCEPT, {KEEP} or {DROP}"
    return None if is_name and " " not in target else f"one tag, {KEEP} or {DROP}"


def read_mapping(path: Path) -> TagMapping:
    mapping = TagMapping(path)
    read_entries = _table_entries if path.suffix.lower() in (".csv", ".tsv") else _yaml_entries
    for line, section, source, target in read_entries(path, compose(read_text(path))):
        target = " ".join(unicodedata.normalize("NFKC", target).lower().split())
        if expected := _fault(section, target):
            raise InputError(f"{path}, line {line}: {source} should map to {expected}, not {target!r}")
        key, target = (column_name(source), column_name(target)) if section == "columns" else (source.lower(), target)
        if mapping.sections[section].setdefault(key.strip(), target) != target:
            raise InputError(f"{path}, line {line}: {source} is mapped twice")
    if not any(mapping.sections.values()):
        raise InputError(f"{path}: maps nothing")
    return mapping
