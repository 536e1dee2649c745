"""What HTTP adds to the library's time for a turn: the same turns through both, one after the other."""

import argparse
import io
import subprocess
from pathlib import Path

import numpy as np
import requests

from damhwa import Pipeline, read_turns
from timing import DAMHWA, timed


def compare(pipeline, api, dialogue, added):
    client, conversation = requests.Session(), pipeline.conversation()
    url = f"{api}/{client.post(api, json={'assistant': False}).json()['id']}"
    for turn in dialogue:
        if turn.speaker == "system":
            calls = {"system": (conversation.system, turn.text, {"json": {"text": turn.text}})}
        else:
            sound, texts = turn.audio.read_bytes(), [turn.text[:cut] for cut in (None, -1, -2)]
            calls = {
                "audio": (conversation.transcribe, io.BytesIO(sound), {"data": sound}),
                "text": (conversation.understand, turn.text + ".", {"json": {"text": turn.text + "."}}),
                "hypotheses": (conversation.rerank, texts, {"json": {"hypotheses": texts}}),
            }
        for route, (call, given, body) in calls.items():
            own, _ = timed(call, given)
            served, _ = timed(lambda: client.post(f"{url}/{route}", **body).json())  # noqa: B023 - called at once
            added.setdefault(route, []).append(1000 * (served - own))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dialogues", type=int, default=10)
    parser.add_argument("--engine", default="auto")
    given = parser.parse_args()
    turns, added = read_turns(given.data / "dialogues" / "turns.jsonl"), {}
    pipeline = Pipeline.load(engine=given.engine)
    pipeline.warm_up()
    call = [*DAMHWA, "serve", "--port", "0", "--engine", given.engine]
    with subprocess.Popen(call, stderr=subprocess.PIPE, text=True) as server:
        try:
            api = next(line for line in server.stderr if "http://" in line).split()[1] + "api/conversations"
            for name in list(dict.fromkeys(turn.dialogue for turn in turns))[: given.dialogues]:
                compare(pipeline, api, [turn for turn in turns if turn.dialogue == name], added)
        finally:
            server.terminate()
    for route, own in added.items():
        print(f"{route:12} {len(own)} turns: median {np.median(own):.1f} ms, mean {np.mean(own):.1f} ms")
