"""The measuring sets, read from the folder that a benchmark is given. None of them is part of the project.

DATA/dialogues/turns.jsonl is tagged dialogues with audio, DATA/human/turns.jsonl and DATA/talks/turns.jsonl people's
recordings with their text, DATA/noise/*.ogg backgrounds, and DATA/massive-ko.jsonl MASSIVE's Korean commands.
"""

from dataclasses import replace

import numpy as np

from damhwa import read_turns
from damhwa.audio.degrade import add_noise, telephone
from damhwa.audio.reading import read
from damhwa.inference.batch import Batch
from damhwa.inference.config import PipelineConfig
from damhwa.recipes.evaluation.errors import as_table, count_errors, rate
from damhwa.tts.clips import write_clip


def users(turns):
    return [turn for turn in turns if turn.speaker == "user"]


def blind(turns):
    return [turn.blank() if turn.speaker == "user" else turn for turn in turns]


def transcribe(turns, **settings):
    return list(Batch("transcribe", PipelineConfig(**settings)).run(blind(turns)))


def rates(references, results, names=("cer", "ser")):
    totals = as_table([count_errors(*pair) for pair in zip(users(references), results, strict=True)]).sum(axis=0)
    return {name: round(float(value), 4) for name in names if np.isfinite(value := rate(name, totals))}


def human(data, condition, scratch):
    """People's recordings: clean, in telephone band, or with each background in turn at 10 dB."""
    turns = read_turns(data / "human" / "turns.jsonl")
    if condition == "clean":
        return turns
    noises = [read(path) for path in sorted((data / "noise").glob("*.ogg"))]
    for number, turn in enumerate(turns):
        speech, random = read(turn.audio), np.random.default_rng(number)
        worse = (
            telephone(speech)
            if condition == "telephone"
            else add_noise(speech, noises[number % len(noises)], 10, random)
        )
        write_clip(path := scratch / condition / f"{number}.wav", worse)
        turns[number] = replace(turn, audio=path)
    return turns
