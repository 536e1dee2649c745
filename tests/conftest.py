import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from damhwa import Pipeline
from damhwa.assistant.calendar.file import CalendarFile
from damhwa.assistant.session import Assistant
from damhwa.audio.reading import read
from damhwa.tts.clips import cached_clip
from damhwa.tts.kokoro import KokoroVoice

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=90_000)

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


class Talk:
    """Typing to an assistant that has a calendar of its own."""

    def __init__(self, pipeline, path, calendar=None):
        self.now, self.path = NOW, path
        self.assistant = Assistant(pipeline, calendar or CalendarFile(path, ZoneInfo("Asia/Seoul")), lambda: self.now)

    def __call__(self, *texts):
        return [self.assistant.read(text).reply.text for text in texts][-1]

    def add(self, *texts):
        """Each with a yes, if it is read back."""
        for text in texts:
            reply = self(text)
            while reply.endswith("등록할까요?"):
                reply = self("네")
        return reply

    def until(self, end):
        return self.assistant.planner.agenda.between(NOW, end)

    @property
    def entries(self):
        rows = (
            (f"{each.start:%d %H:%M}", each.title, each.place, each.person)
            for each in self.until(datetime(2027, 3, 20))
        )
        return [" ".join(filter(None, row)) for row in rows]


@pytest.fixture
def talk(pipeline, tmp_path):
    return Talk(pipeline, tmp_path / "calendar.ics")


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


def calendar_text(*events, head=""):
    """An event is given as its lines, and is a 회의 unless they name it."""
    named = (lines if "SUMMARY" in lines else f"SUMMARY:회의\n{lines}" for lines in events)
    body = "".join(f"BEGIN:VEVENT\n{lines}\nEND:VEVENT\n" for lines in named)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}{body}END:VCALENDAR\n"


def wait_for(condition, seconds=120):
    """The limit only ends a test that would hang; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


@contextmanager
def serving(folder, *options, port=0):
    log = folder / "server.log"
    call = [*DAMHWA, "serve", "--port", str(port), *map(str, options)]
    with log.open("wb") as file, subprocess.Popen(call, stderr=file) as process:
        try:
            wait_for(lambda: b"Ctrl-C ends" in log.read_bytes() or process.poll() is not None, 400)
            (address,) = [word for word in log.read_text("utf-8").split() if word.startswith("http://127.")]
            yield SimpleNamespace(
                address=address, log=log, pid=process.pid, stop=lambda: (process.terminate(), process.wait())
            )
        finally:
            process.terminate()


@contextmanager
def browsing(address, microphone=None, script=""):
    """A page that may raise no error, and load nothing from elsewhere."""
    fakes = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags, faults = [*fakes, f"--use-file-for-fake-audio-capture={microphone}%noloop"] if microphone else [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(locale="en-US")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith((address, "blob:", "data:")) or faults.append(sent.url))
        page.add_init_script(script)
        page.goto(address)
        yield page
    assert faults == []
