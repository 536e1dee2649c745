"""The corpus commands at the paper's size and at ten times that, and with one worker and two."""

import argparse
import json
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from damhwa import read_turns, write_turns
from damhwa.corpus.generation import TEST_PAIRS, TRAIN_PAIRS
from timing import DAMHWA, command, show

FASTEST_VOICE = ["--voice-command", json.dumps(["espeak-ng", "-v", "ko", "--stdout"]), "--voice", "command"]


def measure(what, turns, *call, **options):
    cost = command(*DAMHWA, *call, **options)
    note = f"{1000 * cost.seconds / turns:.2f} ms a turn; parent {cost.parent_mb} MB, largest {cost.largest_mb} MB"
    show(f"{what}, {turns} turns", cost.seconds, note=note)
    return cost.seconds


def without_clips(folder):
    return os.environ | {"DAMHWA_CACHE": str(folder / "cache")}


def steps(arguments, scratch):
    """The decoded lists of the larger corpus are the run's, ten times over; Whisper's, as in any run, do not grow."""
    run = [replace(turn, audio=None) for turn in read_turns(arguments.run / "corpus.jsonl")]
    again = [replace(t, hypotheses=t.hypotheses and tuple(h for h in t.hypotheses if h.engine == "vosk")) for t in run]
    for times in (1, 10):
        text, decoded, heard = (scratch / f"{name}{times}.jsonl" for name in ("text", "decoded", "heard"))
        train, test = TRAIN_PAIRS * times, TEST_PAIRS * times
        measure("corpus generate", train + test, "corpus", "generate", "--train", train, "--test", test, "-o", text)
        measure("understand", train + test, "understand", text, "--json")
        copies = run + [replace(turn, dialogue=f"{turn.dialogue}/{copy}") for copy in range(1, times) for turn in again]
        write_turns(decoded, copies)
        write_turns(heard, (turn for turn in copies if turn.split == "test"))
        measure("train", train, "train", decoded, "--out", scratch / f"model{times}")
        measure("rerank", test, "rerank", heard, "--model", arguments.run, "--json")
        measure("evaluate", test, "evaluate", heard, "--model", arguments.run)


def workers(arguments, scratch):
    """Speaking, each time with nothing cached."""
    for name, voice, turns in (("Kokoro", ["--voice", "kokoro"], 80), ("eSpeak", FASTEST_VOICE, 1500)):
        command(*DAMHWA, "corpus", "generate", "--train", turns, "--test", 0, "-o", text := scratch / "text.jsonl")
        seconds = []
        for jobs in (1, 2):
            folder = scratch / f"{name}{jobs}"
            call = ["corpus", "speak", text, *voice, "--jobs", jobs, "-o", folder / "spoken.jsonl"]
            seconds.append(measure(f"corpus speak, {name}, {jobs} jobs", turns, *call, env=without_clips(folder)))
        print(f"two workers are {seconds[0] / seconds[1]:.2f} times as fast as one")


def experiment(arguments, scratch):
    """Whole runs. The fastest voice speaks the test split, and one training turn in twenty."""
    for times, test in ((1, 120), (10, 300)):
        folder, train = scratch / f"run{times}", TRAIN_PAIRS * times
        call = ["experiment", "--train", train, "--test", test, *FASTEST_VOICE, "--voice", "none:19"]
        measure(
            "experiment", train + test, *call, "--whisper-turns", 0, "--out", folder, env=without_clips(folder / ".own")
        )


PARTS = {part.__name__: part for part in (steps, workers, experiment)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder of an experiment at the paper's size")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in given.parts:
            PARTS[part](given, Path(folder))
