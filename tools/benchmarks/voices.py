"""Each voice's speed on one core, and its character error rate under each recognizer."""

import argparse
import time
from dataclasses import replace

from damhwa import Pipeline
from damhwa.audio import RATE
from damhwa.corpus.domain import load_domain
from damhwa.corpus.generation import Generator
from damhwa.tts.choice import VoiceChoice
from data import rates, users

VOICES = [VoiceChoice("kokoro"), VoiceChoice("pyttsx3"), VoiceChoice("command", ("espeak-ng", "-v", "ko", "--stdout"))]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=30)
    turns = users(Generator(load_domain(), "test", "voices").turns(parser.parse_args().turns))
    pipeline = Pipeline.load(reranker="none")
    for choice in VOICES:
        voice = choice.open()
        speaker = voice.speakers(held_out=False)[0]
        voice.speak("준비", speaker, 1)
        began = time.perf_counter()
        clips = [voice.speak(turn.text, speaker, 1) for turn in turns]
        factor = (time.perf_counter() - began) / (sum(map(len, clips)) / RATE)
        errors = {
            engine: rates(turns, map(replace(pipeline, engine=engine).transcribe, clips))["cer"]
            for engine in ("vosk", "vosk-stock", "whisper")
        }
        print(f"{voice.name} {speaker}: real-time factor {factor:.3f}, CER {errors}", flush=True)
