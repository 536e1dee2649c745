"""The peers as their own documentation uses them. As a script: peers.py vosk|whisper MODEL_FOLDER FILE..."""

import json
import sys


def stock_vosk(folder):
    import soundfile
    import soxr
    import vosk

    vosk.SetLogLevel(-2)
    recognizer = vosk.KaldiRecognizer(vosk.Model(str(folder)), 16000)

    def transcribe(path):
        samples, rate = soundfile.read(path, dtype="int16", always_2d=True)
        sound, texts = soxr.resample(samples[:, 0], rate, 16000).tobytes(), []
        for at in range(0, len(sound), 8000):
            if recognizer.AcceptWaveform(sound[at : at + 8000]):
                texts.append(json.loads(recognizer.Result())["text"])
        return " ".join([*texts, json.loads(recognizer.FinalResult())["text"]]).replace("[", "").replace("]", "")

    return transcribe


def faster_whisper(folder):
    import os

    from faster_whisper import WhisperModel

    model = WhisperModel(str(folder), compute_type="int8", cpu_threads=os.cpu_count())
    return lambda path: "".join(segment.text for segment in model.transcribe(str(path), language="ko")[0])


PEERS = {"vosk": stock_vosk, "whisper": faster_whisper}

if __name__ == "__main__":
    peer = PEERS[sys.argv[1]](sys.argv[2])
    for file in sys.argv[3:]:
        print(peer(file))
