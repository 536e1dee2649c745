"""One pyttsx3 job in a process of its own: its drivers want the main thread, and hang or misbehave when used twice.

Reads a JSON request. With a text it saves the speech; without one it lists the Korean voices.
"""

import ctypes
import json
import re
import sys
import threading
from pathlib import Path


def main() -> None:
    import pyttsx3

    request = json.load(sys.stdin)
    engine = pyttsx3.init()
    if "text" not in request:
        # Windows voices often list no language, but their ids hold KO-KR.
        is_korean = re.compile(r"\bko\b|ko[-_]kr|korean|heami|yuna", re.IGNORECASE).search
        voices = [
            voice.id
            for voice in engine.getProperty("voices")
            if is_korean(f"{voice.id} {voice.name} {voice.languages}")
        ]
        Path(request["path"]).write_text(json.dumps(voices))
        return
    if sys.platform == "linux":
        ctypes.CDLL(None).srand(0)  # eSpeak seeds its noise from the clock
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    for name, value in request["properties"].items():
        engine.setProperty(name, value)
    engine.save_to_file(request["text"], request["path"])
    engine.runAndWait()
    finished.wait(5)  # eSpeak may still be writing


if __name__ == "__main__":
    main()
