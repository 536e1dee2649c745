"""Damhwa beside stock Vosk and faster-whisper, in one run on the same cores and audio, through each interface."""

import argparse
import json
import subprocess
import sys
import tempfile
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from websockets.sync.client import connect

from damhwa import Hypothesis, Pipeline, Turn, read_turns, write_turns
from damhwa.audio import RATE
from damhwa.audio.reading import read
from damhwa.core.turns import dialogues
from damhwa.korean.morphemes import analyse
from damhwa.runtime.downloads import vosk_folder
from damhwa.runtime.workers import cores
from damhwa.tts.clips import write_clip
from data import blind, rates, users
from peer_model import faster_whisper_folder
from peers import PEERS
from timing import DAMHWA, command, show, timed

PEER_OF = {"vosk": "vosk", "auto": "small"}


def peer_model(name):
    """Its program and its folder."""
    return ("vosk", vosk_folder()) if name == "vosk" else ("whisper", faster_whisper_folder(name))


def peer_command(engine, *files):
    return [sys.executable, Path(__file__).with_name("peers.py"), *peer_model(PEER_OF[engine]), *files]


def by_dialogue(turns):
    return [[turns[at] for at in group] for group in dialogues(turns)]


def through_library(pipeline, rows):
    conversation, results = pipeline.conversation(), []
    for turn in blind(rows):
        conversation.follow(turn)
        if turn.speaker == "user":
            results.append(conversation.transcribe(turn.audio))
    return results


def each(send, groups, at_once=1):
    with ThreadPoolExecutor(at_once) as pool:
        return [result for results in pool.map(send, groups) for result in results or ()]


@contextmanager
def server(engine, scratch):
    call = [
        *DAMHWA,
        "serve",
        "--port",
        "0",
        "--engine",
        engine,
        "--voice",
        "none",
        "--calendar",
        scratch / "calendar.ics",
    ]
    with subprocess.Popen(call, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(line for line in process.stderr if "http://" in line).split()[1]
        finally:
            process.terminate()


_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def post(url, body=b"", method="POST"):
    with _direct.open(urllib.request.Request(url, body, method=method)) as response:
        return json.loads(response.read() or "null")


def through_http(address, turns):
    for before, turn in zip([Turn(), *turns], turns, strict=False):
        if turn.speaker == "user":
            query = urllib.parse.urlencode({"prompt": before.text} if before.speaker == "system" else {})
            post(f"{address}api/transcribe?{query}", turn.audio.read_bytes())


def through_stream(address, turns):
    name = post(address + "api/conversations")["id"]
    with connect(f"ws{address[4:]}api/conversations/{name}/stream", proxy=None) as socket:
        for turn in users(turns):
            sound = (read(turn.audio).clip(-1, 1) * 32767).astype("<i2").tobytes()
            for at in range(0, len(sound), 8000):
                socket.send(sound[at : at + 8000])
            socket.send("end")
            while json.loads(socket.recv())["type"] != "end":
                pass
    post(f"{address}api/conversations/{name}", method="DELETE")


def cold(arguments, scratch):
    clip = users(read_turns(arguments.data / "dialogues" / "turns.jsonl"))[2].audio
    show("damhwa --help", min(command(*DAMHWA, "--help") for _ in range(3))[0])
    for engine in PEER_OF:
        ours = min(command(*DAMHWA, "transcribe", clip, "--engine", engine, "--json") for _ in range(3))
        peer = min(command(*peer_command(engine, clip)) for _ in range(3))
        show(
            f"one clip from a cold start, {engine}",
            ours[0],
            peer[0],
            f"{ours.largest_mb} MB, peer {peer.largest_mb} MB",
        )


def _beside_peer(name, engine, peer_name, groups, scratch):
    rows = [turn for group in groups for turn in group]
    program, folder = peer_model(peer_name)
    title, peer = f"{len(users(rows))} {name} turns, {engine} beside {peer_name}", PEERS[program](folder)
    peer(users(rows)[0].audio)
    peer_seconds, theirs = timed(lambda: [Turn(text=peer(turn.audio)) for turn in users(rows)])
    for at_once in (1, cores()):
        pipeline = Pipeline.load(engine=engine, threads=cores() // at_once)
        pipeline.warm_up()
        seconds, ours = timed(each, partial(through_library, pipeline), groups, at_once)
        errors = f"CER {rates(rows, ours)['cer']}, peer {rates(rows, theirs)['cer']}"
        show(f"{title}, library, {at_once} at once", seconds, peer_seconds, errors)
    write_turns(manifest := scratch / "turns.jsonl", blind(rows))
    cost = command(*DAMHWA, "transcribe", manifest, "--engine", engine, "--json")
    show(f"{title}, command line", cost.seconds, peer_seconds, f"{cost.largest_mb} MB a process")
    with server(engine, scratch) as address:
        for interface, send, at_once in (
            ("HTTP", through_http, 1),
            ("HTTP", through_http, cores()),
            ("WebSocket", through_stream, 1),
        ):
            seconds, _ = timed(each, partial(send, address), groups, at_once)
            show(f"{title}, {interface}, {at_once} at once", seconds, peer_seconds)


def turns(arguments, scratch):
    """The peer is warm and has its model loaded; our command line pays for its own start."""
    for name, engine, peer_name, most in (
        ("dialogues", "vosk", "vosk", arguments.turns),
        ("dialogues", "auto", "small", arguments.whisper_turns),
        ("talks", "auto", "turbo", arguments.turbo_turns),
    ):
        rows = read_turns(arguments.data / name / "turns.jsonl")
        if engine in arguments.engines:  # taken evenly, so that every kind of recording has its share
            _beside_peer(name, engine, peer_name, by_dialogue(rows)[:: max(1, len(users(rows)) // most)], scratch)


def long(arguments, scratch):
    """People's recordings a second apart. The peers get the shorter file only, as they would take most of an hour."""
    clips = [
        np.r_[read(turn.audio), np.zeros(RATE, np.float32)]
        for turn in read_turns(arguments.data / "talks" / "turns.jsonl")
    ]
    for minutes in (6, 60):
        write_clip(file := scratch / f"{minutes}.flac", np.resize(np.concatenate(clips), minutes * 60 * RATE))
        for engine in arguments.engines:
            seconds, _, memory = command(*DAMHWA, "transcribe", file, "--engine", engine, "-o", scratch / "long.jsonl")
            show(
                f"a recording of {minutes} minutes, {engine}",
                seconds,
                command(*peer_command(engine, file))[0] if minutes == 6 else None,
                f"{memory} MB",
            )


def lists(arguments, scratch):
    pipeline = Pipeline.load(engine="vosk", reranker="none")
    rows = read_turns(arguments.data / "dialogues" / "turns.jsonl")[:600]
    heard = [
        [Hypothesis(h.text, h.score, h.engine, h.extra) for h in result.hypotheses or ()]
        for result in each(partial(through_library, pipeline), by_dialogue(rows))
    ]
    # A new process's caches would be empty, so these must not help.
    analyse.cache_clear()
    pipeline, full = Pipeline.load(), [hypotheses for hypotheses in heard if len(hypotheses) == 10]
    seconds = [timed(pipeline.rerank, hypotheses)[0] for hypotheses in full]
    print(
        f"understanding and reranking a 10-best list: median {1000 * np.median(seconds):.1f} ms over {len(full)} lists"
    )


PARTS = {part.__name__: part for part in (cold, turns, lists, long)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    parser.add_argument("--turns", type=int, default=1000, help="beside stock Vosk")
    parser.add_argument("--whisper-turns", type=int, default=100, help="beside faster-whisper")
    parser.add_argument("--turbo-turns", type=int, default=32, help="beside faster-whisper large-v3-turbo")
    parser.add_argument("--engines", nargs="*", default=list(PEER_OF))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in given.parts:
            PARTS[part](given, Path(folder))
