"""A domain folder: its tags, dialogue flows, phrasings, word lists and sentences."""

import graphlib
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, ValidationError

from damhwa.core.turns import NO_CONCEPT, Speaker, Turn
from damhwa.corpus.sentences import Written, read_sentences
from damhwa.corpus.templates import Reference, Slot, Template, parse, walk
from damhwa.formats.text_files import read_text
from damhwa.korean.lexicon import Lexicon
from damhwa.korean.text import compose
from damhwa.runtime.errors import InputError
from damhwa.runtime.resources import built_in_domain
from damhwa.runtime.storage import digest

END = "end"
_Options = Annotated[
    dict[str, PositiveFloat],
    BeforeValidator(lambda name: {name: 1} if isinstance(name, str) else name),
    Field(min_length=1),
]
_Rate = Annotated[float, Field(ge=0, le=0.9)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Move(_Strict):
    next: _Options
    asks: str | None = None
    plain: bool = False


class Repeat(_Strict):
    move: str
    rate: _Rate


class Flows(_Strict):
    repeat: Repeat | None = None
    new_task: list[str] = []
    choices: dict[str, _Options]
    user: dict[str, Move]
    system: dict[str, Move]


class Speech(_Strict):
    """What turns a user's tidy phrasing into speech."""

    before: str | None = None
    after: str | None = None
    restart_rate: _Rate = 0.04
    dropped_particle_rate: _Rate = 0.15


_Words = list[Annotated[str, Field(pattern=r"\S")]]


class GivenLexicon(_Strict):
    hour_cues: dict[Annotated[str, Field(pattern=r"^[12]?\d-[12]?\d$")], _Words] | None = None
    early_cues: _Words | None = None
    arranging: _Words | None = None
    arranged: _Words | None = None
    type_names: dict[str, _Words] | None = None
    opening_acts: _Words | None = None
    reacting_acts: _Words | None = None


class Tags(_Strict):
    name: str
    speech_acts: list[str]
    concepts: list[str]
    entities: dict[str, Literal["date", "time", "number", "money", "duration", "digits", "name", "value"]]
    speech: Speech = Speech()
    whisper_prompt: str = ""
    lexicon: GivenLexicon = GivenLexicon()


@dataclass(frozen=True)
class Line:
    """A phrasing or a list's value."""

    source: str
    template: Template
    weight: int
    where: str
    act: str = ""
    concept: str = ""

    @property
    def hash(self) -> int:
        return zlib.crc32(self.source.encode())


@dataclass
class Domain:
    folder: Path
    tags: Tags
    flows: Flows
    phrasings: dict[str, list[Line]] = field(default_factory=dict)
    words: dict[str, list[Line]] = field(default_factory=dict)
    written: list[Written] = field(default_factory=list)

    @property
    def digest(self) -> str:
        lines = [
            {name: [(x.source, x.weight, x.act, x.concept) for x in part[name]] for name in part}
            for part in (self.phrasings, self.words)
        ]
        written = [[(turn.speaker, turn.text, turn.form, turn.extra) for turn in each.turns] for each in self.written]
        return digest(self.tags.model_dump(exclude={"whisper_prompt"}), self.flows.model_dump(), lines, written)

    @property
    def lexicon(self) -> Lexicon:
        return Lexicon.of(self.tags.lexicon.model_dump())

    def move(self, name: str) -> tuple[Speaker, Move]:
        return ("user", self.flows.user[name]) if name in self.flows.user else ("system", self.flows.system[name])


class DomainError(InputError):
    def __init__(self, mistakes: list[str]) -> None:
        super().__init__("\n".join(mistakes))
        self.mistakes = mistakes


_Schema = TypeVar("_Schema", bound=BaseModel)


def _yaml_place(path: Path, *keys: object) -> str:
    """`file:line` of the deepest of the nested keys that the file has."""
    node = yaml.compose(read_text(path), yaml.BaseLoader)
    line = 0
    for key in keys:
        if isinstance(node, yaml.MappingNode):
            for name, value in node.value:
                if name.value == key:
                    node, line = value, name.start_mark.line
    return f"{path}:{line + 1}"


def _read_yaml(path: Path, schema: type[_Schema]) -> _Schema:
    try:
        # Every scalar stays text, so that a move called `yes` or `no` is not a boolean.
        return schema.model_validate(yaml.load(compose(read_text(path)), yaml.BaseLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise DomainError([f"{path}:{mark.line + 1 if mark else 1}: {getattr(error, 'problem', error)}"]) from None
    except ValidationError as error:
        faults = [(fault["loc"], fault["msg"]) for fault in error.errors()]
        raise DomainError(
            [f"{_yaml_place(path, *keys)}: {'.'.join(map(str, keys))}: {why}" for keys, why in faults]
        ) from None


def _text_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == ".txt")


def _read_sections(folder: Path, header_shape: str, pattern: str, mistakes: list[str]) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {}
    for path in _text_files(folder):
        header = None
        for number, text in enumerate(compose(read_text(path)).split("\n"), 1):
            text, where = " ".join(text.split()), f"{path}:{number}"
            if text.startswith("##"):
                if not (header := re.fullmatch(pattern, text[2:].strip())):
                    mistakes.append(f"{where}: a header should read '## {header_shape}'")
            elif text and not text.startswith("#"):
                weighted = re.fullmatch(r"(.*?) ?\*([1-9]\d{0,3})", text)
                source, weight = (weighted[1], int(weighted[2])) if weighted else (text, 1)
                try:
                    if not header:
                        raise ValueError(f"needs a header '## {header_shape}' above it")
                    line = Line(source, parse(source), weight, where, *header.groups()[1:])
                    sections.setdefault(header[1], []).append(line)
                except ValueError as error:
                    mistakes.append(f"{where}: {error}")
    return sections


def _lists_used(line: Line) -> set[str]:
    nodes = list(walk(line.template))
    slots = {node.type for node in nodes if isinstance(node, Slot) and not node.words}
    return slots | {node.name for node in nodes if isinstance(node, Reference)}


def _lexicon_mistakes(domain: Domain) -> Iterator[str]:
    tags, given = domain.tags, domain.tags.lexicon
    backward = [hours for hours in given.hour_cues or () if not range(*map(int, hours.split("-")))]
    mistakes = [f"the hours {hours} end before they start; after midnight, count on from 24" for hours in backward]
    mistakes += [f"'{name}' is not an entity type" for name in given.type_names or () if name not in tags.entities]
    acts = (*(given.opening_acts or ()), *(given.reacting_acts or ()))
    mistakes += [f"'{act}' is not a speech act" for act in acts if act not in tags.speech_acts]
    return (f"{_yaml_place(domain.folder / 'domain.yaml', 'lexicon')}: {mistake}" for mistake in mistakes)


def _line_mistakes(domain: Domain) -> Iterator[str]:
    for lines in (*domain.phrasings.values(), *domain.words.values()):
        for line in lines:
            for name in sorted(_lists_used(line) - domain.words.keys()):
                yield f"{line.where}: there is no word list '{name}'"
            for node in walk(line.template):
                if isinstance(node, Slot) and node.type not in domain.tags.entities:
                    yield f"{line.where}: '{node.type}' is not an entity type in domain.yaml"
    for name, lines in domain.phrasings.items():
        if name not in domain.flows.user and name not in domain.flows.system:
            yield f"{lines[0].where}: '{name}' is not a move in flows.yaml"
        for line in {(line.act, line.concept): line for line in reversed(lines)}.values():
            if line.act not in domain.tags.speech_acts:
                yield f"{line.where}: '{line.act}' is not a speech act in domain.yaml"
            if line.concept not in domain.tags.concepts and not re.fullmatch(r"same|task(-.+)?", line.concept):
                yield f"{line.where}: '{line.concept}' is not a concept in domain.yaml"
    uses = {name: set().union(*map(_lists_used, lines)) for name, lines in domain.words.items()}
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield f"{domain.words[error.args[1][0]][0].where}: word lists use each other: {' > '.join(error.args[1])}"
    yield from _lexicon_mistakes(domain)
    for name in filter(None, (domain.tags.speech.before, domain.tags.speech.after)):
        if name not in domain.words:
            yield f"{_yaml_place(domain.folder / 'domain.yaml', 'speech')}: there is no word list '{name}'"


def _tag_mistakes(turn: Turn, tags: Tags) -> Iterator[str]:
    for part in turn.form.requests if turn.form else ():
        if part.speech_act not in tags.speech_acts:
            yield f"'{part.speech_act}' is not a speech act in domain.yaml"
        if part.concept not in tags.concepts:
            yield f"'{part.concept}' is not a concept in domain.yaml"
        if part.concept == NO_CONCEPT and part.entities:
            yield "a turn whose concept is none has no entities"
        for name in sorted({entity.type for entity in part.entities} - tags.entities.keys()):
            yield f"'{name}' is not an entity type in domain.yaml"


def _written_mistakes(domain: Domain) -> Iterator[str]:
    for written in domain.written:
        for turn, place in zip(written.turns, written.places, strict=True):
            yield from (f"{place}: {mistake}" for mistake in _tag_mistakes(turn, domain.tags))


def _flow_mistakes(domain: Domain) -> Iterator[str]:
    flows, path = domain.flows, domain.folder / "flows.yaml"
    sections: dict[str, Mapping[str, Any]] = {"choices": flows.choices, "user": flows.user, "system": flows.system}
    names = [name for section in sections.values() for name in section]
    if "start" not in flows.choices:
        yield f"{_yaml_place(path, 'choices')}: there is no choice named 'start'"
    if flows.repeat and flows.repeat.move not in flows.system:
        yield f"{_yaml_place(path, 'repeat')}: '{flows.repeat.move}' is not a system move"
    for name in flows.new_task:
        if name not in names:
            yield f"{_yaml_place(path, 'new_task')}: '{name}' is neither a move nor a choice"
    for title, section in sections.items():
        for name, step in section.items():
            for target in step.next if isinstance(step, Move) else step:
                if target not in names and target != END:
                    yield f"{_yaml_place(path, title, name)}: '{target}' is neither a move nor a choice"
            if isinstance(step, Move) and step.asks and step.asks.rstrip("0123456789") not in domain.tags.entities:
                yield f"{_yaml_place(path, title, name)}: it asks for '{step.asks}', which is no entity type"
            if names.count(name) > 1:
                yield f"{_yaml_place(path, title, name)}: the name '{name}' is used twice"
            if isinstance(step, Move) and name not in domain.phrasings:
                yield f"{_yaml_place(path, title, name)}: the move '{name}' has no phrasings"


def load_domain(folder: str | Path | None = None) -> Domain:
    """Read a domain folder; by default the built-in one. Raises DomainError with every mistake, by file and line."""
    folder = built_in_domain(folder)
    domain = Domain(folder, _read_yaml(folder / "domain.yaml", Tags), _read_yaml(folder / "flows.yaml", Flows))
    mistakes: list[str] = []
    domain.words = _read_sections(folder / "words", "NAME", r"([\w-]+)", mistakes)
    domain.phrasings = _read_sections(folder / "phrasings", "MOVE: ACT CONCEPT", r"([\w-]+) ?: ?(\S+) (\S+)", mistakes)
    domain.written = [each for path in _text_files(folder / "sentences") for each in read_sentences(path, mistakes)]
    if mistakes := [*mistakes, *_line_mistakes(domain), *_written_mistakes(domain), *_flow_mistakes(domain)]:
        raise DomainError(mistakes)
    return domain
