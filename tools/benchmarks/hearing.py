"""How well people are heard with default settings: fragments, passages, the telephone and noise."""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

from damhwa import Turn, read_turns
from damhwa.core.turns import task_of
from damhwa.korean.text import letters
from data import human, rates, transcribe
from peer_model import faster_whisper_folder
from peers import faster_whisper

CONDITIONS = {"human": "clean", "telephone": "telephone", "noise": "noise"}
CERS = ("cer", "written_cer")


def first_choice(result):
    return min(result.hypotheses, key=lambda each: each.extra.get("was", 0)).text if result.hypotheses else ""


def joined(turns, results, text_of):
    """A long recording's segments as one text."""
    texts = defaultdict(list)
    for result in results:
        texts[result.id.partition("#")[0]].append(text_of(result))
    return [Turn(text=" ".join(texts[turn.id])) for turn in turns]


def measure(name, turns, arguments):
    results = transcribe(turns, whisper=arguments.whisper)
    ours = joined(turns, results, lambda result: result.text)
    shares = [len(letters(got.text)) / len(letters(turn.text)) for turn, got in zip(turns, ours, strict=True)]
    tasks = [task_of(result.concept) for result in results if result.status == "ok"]
    print(
        f"{name}, {len(turns)}:",
        rates(turns, ours, CERS),
        f"first choice {rates(turns, joined(turns, results, first_choice), CERS)}",
        f"least share of letters {min(shares):.2f}",
        f"ok add, modify or delete {sum(task.endswith(('add', 'modify', 'delete')) for task in tasks)}",
        flush=True,
    )
    if arguments.peer:
        peer, sample = faster_whisper(faster_whisper_folder(arguments.peer)), turns[:: arguments.every]
        theirs = [Turn(text=peer(turn.audio)) for turn in sample]
        same = rates(sample, ours[:: arguments.every], CERS)
        print(f"  on {len(sample)}: {same}, {arguments.peer} {rates(sample, theirs, CERS)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+", help=f"talks, {', '.join(CONDITIONS)}, or a turn file, such as of passages")
    parser.add_argument("--whisper")
    parser.add_argument("--peer", choices=("small", "turbo"), help="run faster-whisper too")
    parser.add_argument("--every", type=int, default=1, help="give the peer only one recording in so many")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for asked in given.sets:
            if asked in CONDITIONS:
                rows = human(given.data, CONDITIONS[asked], Path(scratch))
            else:
                rows = read_turns(asked if Path(asked).is_file() else given.data / asked / "turns.jsonl")
            measure(asked, rows, given)
