import json
import subprocess
import sys
import time
from datetime import datetime

import pytest
from hypothesis import settings

from damhwa import Pipeline
from damhwa.audio.reading import read
from damhwa.tts.clips import cached_clip
from damhwa.tts.kokoro import KokoroVoice

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

NOW = datetime(2027, 3, 1, 9, 0)  # a Monday
DAMHWA = [sys.executable, "-m", "damhwa"]


@pytest.fixture(scope="session")
def pipeline():
    return Pipeline.load()


@pytest.fixture(scope="session")
def clip():
    """The file of a text, in a voice that training never heard."""
    voice = KokoroVoice(threads=2)
    return lambda text: cached_clip(voice, text, "hm_psi+jf_gongitsune")


@pytest.fixture(scope="session")
def say(clip):
    return lambda text: read(clip(text))


def damhwa(*arguments, status=0, **options):
    done = subprocess.run([*DAMHWA, *map(str, arguments)], capture_output=True, timeout=400, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def json_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False, default=str) + "\n" for row in rows), "utf-8")
    return path


def wait_for(condition, seconds=120):
    """The limit only ends a test that would hang; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value
