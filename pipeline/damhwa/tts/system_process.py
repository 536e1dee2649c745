"""pyttsx3 in a process of its own, where it has the main thread and a hang can be ended.

Reads one JSON request a line, and answers each with one JSON line.
"""

import json
import os
import re
import sys


def main() -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # the drivers print to standard output
    try:
        import pyttsx3

        engine = pyttsx3.init()
        korean = [
            voice.id
            for voice in engine.getProperty("voices")
            # Windows voices often list no language, but their ids hold KO-KR.
            if re.search(r"\bko\b|ko[-_]kr|korean|heami|yuna", f"{voice.id} {voice.name} {voice.languages}", re.IGNORECASE)
        ]
    except Exception as error:  # each platform's driver fails in its own way
        print(json.dumps({"error": f"{type(error).__name__}: {error}"}), file=answers)
        return
    print(json.dumps({"voices": korean}), file=answers)
    for line in sys.stdin:
        request = json.loads(line)
        for name, value in request["properties"].items():
            engine.setProperty(name, value)
        engine.save_to_file(request["text"], request["path"])
        engine.runAndWait()
        print("{}", file=answers)


if __name__ == "__main__":
    main()
