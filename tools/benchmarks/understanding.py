"""The time to understand and rerank one 10-best list, with the SVMs alone and with the encoder."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from damhwa import Hypothesis, Pipeline, read_turns
from damhwa.asr import N_BEST
from damhwa.korean.morphemes import analyse
from data import transcribe
from timing import timed

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for name in ("dialogues", "requests"):
        rows = [turn for turn in read_turns(data / name / "turns.jsonl") if turn.audio]
        heard = transcribe([replace(turn, dialogue=None) for turn in rows], engine="vosk", reranker="none")
        full = [result.hypotheses for result in heard if len(result.hypotheses or ()) == N_BEST]
        lists = [[Hypothesis(each.text, each.score, each.engine, each.extra) for each in own] for own in full]
        for engine in ("vosk", "auto"):
            pipeline = Pipeline.load(engine=engine)
            pipeline.rerank(["내일 세 시"])
            analyse.cache_clear()
            times = 1000 * np.array([timed(pipeline.rerank, own)[0] for own in lists])
            print(
                f"{name:10}{engine:5} {len(lists)} lists: median {np.median(times):.1f} ms, mean {times.mean():.1f} ms"
            )
