"""Whole, seeded dialogues from a domain."""

import random
import re
from collections.abc import Iterator, Mapping
from itertools import chain, count

from damhwa.core.turns import NO_CONCEPT, Turn, task_of
from damhwa.corpus.domain import END, Domain, Line
from damhwa.corpus.sentences import as_dialogue
from damhwa.corpus.wording import Lines, Split, Wording, phrasings_for, values_for, written_for
from damhwa.runtime.errors import InputError
from damhwa.runtime.storage import digest

TRAIN_PAIRS, TEST_PAIRS = 6353, 600
_MOST_STEPS = 300
_SAME_WORDS_RATE = 0.45  # how often "say that again" gets the very same sentence


def _user_turns(dialogue: list[Turn]) -> int:
    return sum(turn.speaker == "user" for turn in dialogue)


class Generator:
    def __init__(self, domain: Domain, split: Split, seed: int | str) -> None:
        self.domain, self.split, self.seed = domain, split, seed
        self._lists = {name: values_for(lines, split) for name, lines in domain.words.items()}
        self._phrasings = {
            name: phrasings_for(lines, split if name in domain.flows.user else "all")
            for name, lines in domain.phrasings.items()
        }

    def _choose(self, options: Mapping[str, float], wording: Wording, dice: random.Random) -> str:
        system = self.domain.flows.system
        open_options = {
            name: weight
            for name, weight in options.items()
            if name not in system or system[name].asks not in wording.values
        } or options
        return dice.choices(list(open_options), list(open_options.values()))[0]

    def _rephrase(self, move: str, line: Line, dice: random.Random) -> Line:
        alike = [
            other for other in self._phrasings[move].lines if (other.act, other.concept) == (line.act, line.concept)
        ]
        return Lines(alike).draw(dice.getrandbits(64))

    def dialogue(self, number: int) -> list[Turn]:
        name, flows = f"{self.split}-{number}", self.domain.flows
        path, wording = random.Random(f"{self.seed}/{name}"), Wording(self.domain, self._lists)
        turns: list[Turn] = []

        def add(move: str, line: Line, dice: random.Random, **extra: object) -> None:
            speaker, settings = self.domain.move(move)
            text, entities = wording.say(line, dice, spontaneous=speaker == "user" and not settings.plain)
            before = (turns[-1].concept if turns else None) or NO_CONCEPT
            concept = before if line.concept == "same" else re.sub(r"^task\b", task_of(before), line.concept)
            turns.append(
                Turn(
                    id=f"{name}-{len(turns)}",
                    dialogue=name,
                    speaker=speaker,
                    text=text,
                    split="test" if self.split == "test" else "train",
                    speech_act=line.act,
                    concept=concept if concept in self.domain.tags.concepts else before,
                    entities=() if concept == NO_CONCEPT else entities,
                    extra={"phrasing": f"{move}/{line.hash:08x}", **extra},
                )
            )

        step = "start"
        for index in range(_MOST_STEPS):
            if step == END:
                break
            if step in flows.new_task:
                wording.values = {}
            if step in flows.choices:
                step = self._choose(flows.choices[step], wording, path)
                continue
            speaker, move = self.domain.move(step)
            key = f"{self.seed}/{name}/{index}"
            dice = random.Random(key)
            line = self._phrasings[step].draw(dice.getrandbits(64))
            add(step, line, random.Random(key + "/words"))
            while speaker == "user" and flows.repeat and not move.plain and path.random() < flows.repeat.rate:
                add(flows.repeat.move, self._phrasings[flows.repeat.move].draw(dice.getrandbits(64)), dice, repeat=True)
                if dice.random() < _SAME_WORDS_RATE:
                    add(step, line, random.Random(key + "/words"))
                else:
                    add(step, self._rephrase(step, line, dice), dice)
            step = self._choose(move.next, wording, path)
        return turns

    def written(self) -> Iterator[list[Turn]]:
        """The split's written dialogues, in an order that a new one does not disturb."""
        own = {f"{self.split}-w{each.hash:08x}": each for each in written_for(self.domain, self.split)}
        for name in sorted(own, key=lambda name: digest(self.seed, name)):
            yield as_dialogue(own[name], name, "test" if self.split == "test" else "train")

    def _dialogues(self, *, with_written: bool) -> Iterator[list[Turn]]:
        """As many written turns as generated ones, while they last."""
        written, generated, owed = self.written() if with_written else iter(()), 0, 0
        for number in count():
            if number > 100 * (generated + 1):
                raise InputError(f"{self.domain.folder / 'flows.yaml'}: no way leads from start to a user move")
            yield (dialogue := self.dialogue(number))
            generated += _user_turns(dialogue)
            owed += _user_turns(dialogue)
            while owed > 0 and (dialogue := next(written, [])):
                yield dialogue
                owed -= _user_turns(dialogue)

    def turns(self, pairs: int, *, with_written: bool = True) -> Iterator[Turn]:
        """Dialogues with exactly `pairs` user turns in all; the last one may be cut short."""
        made = 0
        for turn in chain.from_iterable(self._dialogues(with_written=with_written)):
            if made == pairs:
                return
            made += turn.speaker == "user"
            yield turn


def generate(domain: Domain, train: int = TRAIN_PAIRS, test: int = TEST_PAIRS, seed: int = 0) -> Iterator[Turn]:
    """A corpus. Its test split has phrasings and entity values that its training split lacks."""
    yield from Generator(domain, "train", seed).turns(train)
    yield from Generator(domain, "test", seed).turns(test)
