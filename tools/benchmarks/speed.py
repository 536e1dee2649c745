"""Damhwa beside stock Vosk and faster-whisper, in one run on the same cores and audio, through each interface."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import numpy as np
import psutil
from websockets.sync.client import connect

from damhwa import Hypothesis, Pipeline, Turn, read_turns, write_turns
from damhwa.audio import RATE
from damhwa.audio.reading import read
from damhwa.dialogue import dialogues
from damhwa.downloads import vosk_folder
from damhwa.korean.morphemes import analyse
from damhwa.tts.clips import write_clip
from data import blind, rates, users
from peer_model import faster_whisper_folder
from peers import PEERS

DAMHWA = [sys.executable, "-m", "damhwa"]
PEER_OF = {"vosk": "vosk", "auto": "whisper"}


def peer_folder(engine):
    return vosk_folder() if engine == "vosk" else faster_whisper_folder()


def peer_command(engine, *files):
    return [sys.executable, Path(__file__).with_name("peers.py"), PEER_OF[engine], peer_folder(engine), *files]


def command(*words, **options):
    """Seconds, and the peak memory in MB of its largest process."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, *(each.memory_info().rss for each in (process, *process.children())))
        time.sleep(0.01 if time.perf_counter() - began < 3 else 0.2)
    if process.returncode:
        sys.exit(f"failed: {words}")
    return time.perf_counter() - began, peak >> 20


def timed(work):
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def show(what, seconds, peer=None, note=""):
    against = f"peer {peer:7.2f} s  {peer / seconds:4.1f} times as fast" if peer else ""
    print(f"{what:44}{seconds:8.2f} s  {against}  {note}", flush=True)


def through_library(pipeline, turns):
    conversation, dialogue = None, None
    for turn in blind(turns):
        if turn.dialogue is None or turn.dialogue != dialogue:
            conversation, dialogue = pipeline.conversation(), turn.dialogue
        conversation.follow(turn)
        if turn.speaker == "user":
            yield conversation.transcribe(turn.audio)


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


def post(url, body=b""):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, body) as response:
        return json.load(response)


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


def cold(arguments, scratch):
    clip = users(read_turns(arguments.data / "dialogues" / "turns.jsonl"))[2].audio
    show("damhwa --help", min(command(*DAMHWA, "--help") for _ in range(3))[0])
    for engine in PEER_OF:
        ours = min(command(*DAMHWA, "transcribe", clip, "--engine", engine, "--json") for _ in range(3))
        peer = min(command(*peer_command(engine, clip)) for _ in range(3))
        show(f"one clip from a cold start, {engine}", ours[0], peer[0], f"{ours[1]} MB, peer {peer[1]} MB")


def turns(arguments, scratch):
    """The peer is warm and has its model loaded; our command line pays for its own start."""
    for name, engine, most in (
        ("dialogues", "vosk", arguments.turns),
        ("dialogues", "auto", arguments.whisper_turns),
        ("human", "auto", arguments.whisper_turns),
    ):
        rows = read_turns(arguments.data / name / "turns.jsonl")
        groups = dialogues(rows)  # taken evenly, so that every kind of recording has its share
        rows = [rows[at] for group in groups[1 :: max(1, len(users(rows)) // most)] for at in group]
        title, peer = f"{len(users(rows))} {name} turns, {engine}", PEERS[PEER_OF[engine]](peer_folder(engine))
        peer(users(rows)[0].audio)
        peer_seconds, theirs = timed(lambda: [Turn(text=peer(turn.audio)) for turn in users(rows)])  # noqa: B023
        pipeline = Pipeline.load(engine=engine)
        pipeline.warm_up()
        seconds, ours = timed(lambda: list(through_library(pipeline, rows)))  # noqa: B023
        audio = sum(len(read(turn.audio)) for turn in users(rows)) / RATE
        errors = f"CER {rates(rows, ours)['cer']}, peer {rates(rows, theirs)['cer']}; {audio:.0f} s of audio"
        show(f"{title}, library", seconds, peer_seconds, errors)
        write_turns(manifest := scratch / "turns.jsonl", blind(rows))
        seconds, memory = command(*DAMHWA, "transcribe", manifest, "--engine", engine, "--json")
        show(f"{title}, command line", seconds, peer_seconds, f"{memory} MB a process")
        with server(engine, scratch) if engine == "vosk" or arguments.serve_auto else nullcontext() as address:
            for interface, send in (("HTTP", through_http), ("WebSocket", through_stream)) if address else ():
                show(f"{title}, {interface}", timed(lambda: send(address, rows))[0], peer_seconds)  # noqa: B023


def long(arguments, scratch):
    """Dialogue turns a second apart. The peers get the shorter file only, as they would take most of an hour."""
    clips = [
        np.r_[read(turn.audio), np.zeros(RATE, np.float32)]
        for turn in users(read_turns(arguments.data / "dialogues" / "turns.jsonl"))
    ]
    for minutes in (6, 60):
        write_clip(file := scratch / f"{minutes}.flac", np.resize(np.concatenate(clips), minutes * 60 * RATE))
        for engine in arguments.engines:
            seconds, memory = command(*DAMHWA, "transcribe", file, "--engine", engine, "-o", scratch / "long.jsonl")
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
        for result in through_library(pipeline, rows)
    ]
    # A new process's caches would be empty, so these must not help.
    analyse.cache_clear()
    pipeline, full = Pipeline.load(), [hypotheses for hypotheses in heard if len(hypotheses) == 10]
    seconds = [timed(lambda: pipeline.rerank(hypotheses))[0] for hypotheses in full]  # noqa: B023
    print(
        f"understanding and reranking a 10-best list: median {1000 * np.median(seconds):.1f} ms over {len(full)} lists"
    )


def steps(arguments, scratch):
    """The text steps at the paper's size and at ten times that, and speaking with the fastest voice."""
    for times in (1, 10):
        corpus = scratch / f"corpus{times}.jsonl"
        calls = {
            "corpus generate": ["corpus", "generate", "--train", 6353 * times, "--test", 600 * times, "-o", corpus],
            "understand": ["understand", corpus, "--json"],
            "train, text only": ["train", corpus, "--out", scratch / f"model{times}"],
        }
        for name, call in calls.items():
            seconds, memory = command(*DAMHWA, *call)
            show(f"{name}, {6953 * times} turns", seconds, note=f"{memory} MB")
    if arguments.run:
        corpus = arguments.run / "corpus.jsonl"
        write_turns(
            decoded := scratch / "decoded.jsonl", [turn for turn in read_turns(corpus) if turn.hypotheses is not None]
        )
        for name, call in {
            "rerank": ["rerank", decoded, "--json"],
            "train": ["train", corpus, "--out", scratch / "model"],
        }.items():
            seconds, memory = command(*DAMHWA, *call)
            show(f"{name}, {len(read_turns(decoded))} decoded lists", seconds, note=f"{memory} MB")


def workers(arguments, scratch):
    """Speaking with the system voice, each time into an empty cache."""
    for turns, jobs in ((150, 1), (150, 2), (1500, 2)):
        folder = scratch / f"{turns}-{jobs}"
        command(*DAMHWA, "corpus", "generate", "--train", turns, "--test", 0, "-o", folder / "text.jsonl")
        call = [
            "corpus",
            "speak",
            folder / "text.jsonl",
            "--voice",
            "pyttsx3",
            "--jobs",
            jobs,
            "-o",
            folder / "spoken.jsonl",
        ]
        seconds, memory = command(*DAMHWA, *call, env=os.environ | {"DAMHWA_CACHE": str(folder / "cache")})
        show(f"corpus speak, {turns} turns, {jobs} jobs", seconds, note=f"{memory} MB")


PARTS = {part.__name__: part for part in (cold, turns, lists, long, steps, workers)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    parser.add_argument("--turns", type=int, default=300, help="beside stock Vosk")
    parser.add_argument("--whisper-turns", type=int, default=100, help="beside faster-whisper")
    parser.add_argument("--serve-auto", action="store_true", help="time the default engine over HTTP too")
    parser.add_argument("--engines", nargs="*", default=list(PEER_OF), help="for the long recordings")
    parser.add_argument("--run", type=Path, help="an experiment's folder, for the steps that need decoded lists")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in given.parts:
            PARTS[part](given, Path(folder))
