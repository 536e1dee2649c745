"""Accuracy with default settings on the measuring sets, beyond what `damhwa evaluate` shows."""

import argparse
import json
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from damhwa import Pipeline, Turn, read_turns
from damhwa.core.turns import task_of
from damhwa.corpus.domain import load_domain
from damhwa.corpus.generation import Generator
from damhwa.inference.batch import Batch
from damhwa.inference.config import PipelineConfig
from damhwa.korean.text import letters
from damhwa.tts.clips import cached_clip
from damhwa.tts.kokoro import KokoroVoice
from data import rates, transcribe, users

MASSIVE_TASKS = {
    "calendar_set": "timetable-add",
    "calendar_query": "timetable-search",
    "calendar_remove": "timetable-delete",
    "alarm_set": "alarm-add",
    "alarm_query": "alarm-search",
    "alarm_remove": "alarm-delete",
    "datetime_query": "clock-search",
}


def untagged(turns):
    return [replace(turn, speech_act=None, concept=None) if turn.speaker == "system" else turn for turn in turns]


def text(arguments, dialogues, scratch):
    for name, rows in (("system tags given", dialogues), ("no system tags", untagged(dialogues))):
        print(
            f"from text, {name}:",
            rates(dialogues, Batch("understand", PipelineConfig()).run(rows), ("ser", "act", "concept", "entity_f1")),
        )
    commands = [json.loads(line) for line in (arguments.data / "massive-ko.jsonl").read_text("utf-8").splitlines()]
    pipeline, right = Pipeline.load(), {"schedule commands": [], "other commands": []}
    for row in (row for row in commands if row["partition"] == "dev"):
        wanted = MASSIVE_TASKS.get(row["intent"], "none")
        right["other commands" if wanted == "none" else "schedule commands"].append(
            task_of(pipeline.understand(row["utt"]).concept or "none") == wanted
        )
    print("MASSIVE dev:", {name: f"{sum(own) / len(own):.3f} of {len(own)}" for name, own in right.items()})


def engines(arguments, dialogues, scratch):
    print("whisper alone:", rates(dialogues, transcribe(dialogues, engine="whisper")))


def no_tags(arguments, dialogues, scratch):
    print("auto, no system tags:", rates(dialogues, transcribe(untagged(dialogues))))


def shuffled(arguments, dialogues, scratch):
    prompts = [turn for turn in dialogues if turn.speaker == "system"]
    random.Random(0).shuffle(prompts)
    wrong = [replace(prompts.pop(), dialogue=turn.dialogue) if turn.speaker == "system" else turn for turn in dialogues]
    print(f"{arguments.engine}, shuffled prompts:", rates(dialogues, transcribe(wrong, engine=arguments.engine)))


def noises(arguments, dialogues, scratch):
    rows = [Turn(id=path.name, audio=path) for path in sorted((arguments.data / "noise").glob("*.ogg"))]
    for engine in ("auto", "vosk", "whisper"):
        print(
            f"noise, {engine}:",
            {result.id: result.text or result.status for result in transcribe(rows, engine=engine)},
        )


def names(arguments, dialogues, scratch):
    """500 made-up names that the domain lacks; some are spoken in reserved phrasings by held-out speakers."""
    dice, voice = random.Random(0), KokoroVoice(threads=2)
    known = "|".join(Pipeline.load().model.parser.entities.dictionary.types)
    parts = (
        "김이박최정강조윤장임한오서신권황안송",
        "가나다라도로미보서세소슬시아여예온유윤재주지채태하해혜효",
        "겸결경담람린빈별봄솔승안연율은인찬한헌환휘",
    )
    listed = sorted({name for name in ("".join(map(dice.choice, parts)) for _ in range(3000)) if name[1:] not in known})
    listed = dice.sample(listed, 500)
    (scratch / "names.txt").write_text("\n".join(listed), "utf-8")
    domain = load_domain()
    domain.words["person"] = [
        replace(domain.words["person"][0], source=name, template=(name,), weight=2) for name in listed
    ]
    turns = [
        turn
        for turn in users(Generator(domain, "test", "names").turns(3000))
        if any(e.text in listed for e in turn.entities)
    ]
    turns = [
        replace(turn, dialogue=None, audio=cached_clip(voice, turn.text, dice.choice(voice.speakers(held_out=True))))
        for turn in turns[:80]
    ]
    for engine in ("vosk", "auto"):
        for file in (None, scratch / "names.txt"):
            pairs = zip(turns, transcribe(turns, engine=engine, names=file), strict=True)
            missed = [
                e.text not in letters(result.text) for turn, result in pairs for e in turn.entities if e.text in listed
            ]
            print(
                f"names, {engine}, {'with' if file else 'without'} the list: {sum(missed)} of {len(missed)} wrong",
                flush=True,
            )


PARTS = {part.__name__.replace("_", "-"): part for part in (text, engines, no_tags, shuffled, noises, names)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    parser.add_argument("--engine", default="vosk", help="for the shuffled prompts")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in given.parts:
            PARTS[part](given, read_turns(given.data / "dialogues" / "turns.jsonl"), Path(folder))
