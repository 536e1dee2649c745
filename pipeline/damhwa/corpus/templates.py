"""The little language of phrasings and word lists: `(a|b) [c] <list> {slot} {type/role:words}~을`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_DEEPEST = 20


@dataclass(frozen=True)
class Choice:
    options: tuple["Template", ...]


@dataclass(frozen=True)
class Reference:
    """A line of a word list."""

    name: str


@dataclass(frozen=True)
class Slot:
    """An entity: these words, or else the value that the task has for `name`."""

    name: str
    words: "Template | None"
    role: str | None = None

    @property
    def type(self) -> str:
        return self.name.rstrip("0123456789")


@dataclass(frozen=True)
class Particle:
    """Hangul that adapts to the sound before it. A suffix is only there after a consonant."""

    text: str
    is_suffix: bool


Node = str | Choice | Reference | Slot | Particle
Template = tuple[Node, ...]

_TOKEN = re.compile(r"<[\w-]+>|\{[\w-]+(?:/[\w-]+)?[:}]|~[가-힣]+|\+이|[^()\[\]{}<>|~+]+|.", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]"}


def _options(tokens: Iterator[str], closer: str | None, depth: int) -> tuple[Template, ...]:
    if depth > _DEEPEST:
        raise ValueError("brackets nest too deeply")
    options: list[list[Node]] = [[]]
    for token in tokens:
        if token == closer:
            return tuple(map(tuple, options))
        if token == "|":
            options.append([])
        elif token in _CLOSERS:
            inner = _options(tokens, _CLOSERS[token], depth + 1)
            # An optional part is left out half of the time, however many options it has.
            options[-1].append(Choice(inner if token == "(" else ((Choice(inner),), ())))
        elif token in ")]{}<>~+":
            raise ValueError(f"unexpected {token}")
        elif token[0] == "<":
            options[-1].append(Reference(token[1:-1]))
        elif token[0] == "{":
            words = (Choice(_options(tokens, "}", depth + 1)),) if token[-1] == ":" else None
            name, _, role = token[1:-1].partition("/")
            options[-1].append(Slot(name, words, role or None))
        else:
            options[-1].append(Particle(token[1:], token[0] == "+") if token[0] in "~+" else token)
    if closer:
        raise ValueError(f"missing {closer}")
    return tuple(map(tuple, options))


def parse(source: str) -> Template:
    """Raises ValueError for a line that is not a template."""
    options = _options(iter(_TOKEN.findall(source)), None, 0)
    return options[0] if len(options) == 1 else (Choice(options),)


def walk(template: Template) -> Iterator[Node]:
    for node in template:
        yield node
        if isinstance(node, Choice):
            for option in node.options:
                yield from walk(option)
        elif isinstance(node, Slot) and node.words:
            yield from walk(node.words)
