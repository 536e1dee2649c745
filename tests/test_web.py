import json
import shutil
import subprocess
from datetime import date, timedelta

import numpy as np
import psutil
import pytest
import requests
import soundfile
from icalendar import Calendar
from playwright.sync_api import expect, sync_playwright
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from conftest import DAMHWA, wait_for
from damhwa.assistant.web.server import MAX_CONVERSATIONS, MAX_UPLOAD_BYTES
from damhwa.audio import RATE

expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    calendar = tmp_path_factory.mktemp("web") / "달력.ics"
    call = [*DAMHWA, "serve", "--port", "0", "--voice", "pyttsx3", "--calendar", calendar]
    with subprocess.Popen(call, stderr=subprocess.PIPE, text=True) as process:
        address = next(line for line in process.stderr if "http://" in line).split()[1]
        yield address, calendar, process.pid
        process.terminate()


@pytest.fixture
def conversation(server):
    url = f"{server[0]}api/conversations/{requests.post(server[0] + 'api/conversations').json()['id']}"
    yield url
    requests.delete(url)


@pytest.fixture
def browse(server):
    with sync_playwright() as playwright:

        def open_page(*flags):
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
            page = browser.new_page(locale="en-US")
            page.on("pageerror", lambda error: faults.append(error))
            page.on(
                "request",
                lambda request: request.url.startswith((server[0], "blob:", "data:")) or faults.append(request.url),
            )
            page.goto(server[0])
            page.uncheck("#voice")
            return page

        faults = []
        yield open_page
    assert faults == []


def events(calendar):
    return [
        (str(event["SUMMARY"]), f"{event.start:%F %H:%M}") for event in Calendar.from_ical(calendar.read_bytes()).events
    ]


def test_a_browser_with_a_wav_as_its_microphone_adds_finds_changes_and_deletes(server, browse, say, tmp_path):
    tomorrow, later = (date.today() + timedelta(days) for days in (1, 2))
    script = [
        ("내일 동창회 일정 추가해 줘.", "몇 시로"),
        ("오후 3시로 해 줘.", "등록했어요"),
        ("내일 일정 알려 줄래?", "동창회가 있어요"),
        ("동창회 날짜를 모레로 변경해 줘.", "바꿀까요"),
        ("그래, 그렇게 해 줘.", "바꿨어요"),
        ("동창회 일정 삭제해 줘.", "삭제할까요"),
        ("그래, 그렇게 해 줘.", "삭제했어요"),
    ]
    soundfile.write(
        wav := tmp_path / "microphone.wav",
        np.concatenate([np.r_[np.zeros(2 * RATE), say(text)] for text, _ in script] + [np.zeros(RATE)]),
        RATE,
    )
    page = browse(
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-audio-capture={wav}%noloop",
    )
    # The recording plays on whatever the test is doing, so the test only watches, and judges afterwards.
    partials, states = [], [[]]
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: partials.append(json.loads(frame))))
    page.click("#microphone")

    def is_finished():
        has_all_replies = page.locator(".turn.system").count() >= len(script)
        if (state := events(server[1])) != states[-1]:
            states.append(state)
        return has_all_replies

    wait_for(is_finished)
    expect(page.locator(".turn.system")).to_contain_text([reply for _, reply in script])
    assert states == [[], [("동창회", f"{tomorrow} 15:00")], [("동창회", f"{later} 15:00")], []]
    assert any(message["type"] == "partial" and message["text"] for message in partials)
    page.locator(".turn.user").nth(1).click()
    expect(page.locator(".lists .winner mark[data-type=time]").last).to_have_text("오후 3시")
    expect(page.locator("#explanation")).to_contain_text("In answer to: 몇 시로 잡을까요?")


def test_the_page_takes_samples_typing_and_files_in_both_languages(browse, clip):
    page = browse()
    page.locator("#samples button").first.click()
    expect(page.locator(".turn.system")).to_have_count(1)
    page.fill("#words", "<img src=x onerror=alert(1)> 안녕")
    page.press("#words", "Enter")
    expect(page.locator(".turn.user").nth(1)).to_have_text("<img src=x onerror=alert(1)> 안녕")
    page.set_input_files("#file", {"name": "a.wav", "mimeType": "audio/wav", "buffer": b"not sound"})
    expect(page.locator("#status.error")).to_contain_text("not readable as audio")
    page.set_input_files("#file", clip("내일 일정 알려 줄래?"))
    expect(page.locator(".turn.user").nth(2)).to_contain_text("일정")
    page.click("#language")
    expect(page.locator("#send")).to_have_text("보내기")
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_page_asks_again_after_english(browse, tmp_path):
    subprocess.run(["espeak-ng", "-v", "en-us", "-w", tmp_path / "a.wav", "Please set an alarm for tomorrow morning."])
    page = browse()
    page.set_input_files("#file", tmp_path / "a.wav")
    expect(page.locator(".turn.system")).to_contain_text("다시 한번")
    expect(page.locator("#explanation")).to_contain_text("Not understood as Korean.")


def test_conversations_are_separate_and_replies_are_spoken(server, conversation):
    other = f"{server[0]}api/conversations/{requests.post(server[0] + 'api/conversations').json()['id']}"
    assert (
        requests.post(conversation + "/text", json={"text": "알람 맞춰 줘"}).json()["reply"]["concept"]
        == "alarm-add-time"
    )
    assert requests.post(other + "/text", json={"text": "안녕"}).json()["reply"]["speech_act"] == "opening"
    assert requests.post(conversation + "/text", json={"text": "세 시"}).json()["heard"]["concept"] == "alarm-add-time"
    assert requests.get(conversation + "/speech").content.startswith(b"RIFF")
    assert requests.delete(other).status_code == 204
    assert requests.post(other + "/text", json={"text": "네"}).status_code == 404


def test_a_stream_at_another_rate(conversation, say):
    with connect(f"ws{conversation[4:]}/stream?rate=48000") as socket:
        socket.send((np.repeat(say("내일 일정 알려 줄래?"), 3) * 30000).astype("<i2").tobytes())
        socket.send("end")
        assert json.loads(socket.recv())["heard"]["concept"] == "timetable-search"
        assert json.loads(socket.recv()) == {"type": "end"}


def test_transcribing_without_the_assistant(server, clip):
    response = requests.post(
        server[0] + "api/transcribe",
        clip("다음 주 목요일로 해 줘.").read_bytes(),
        params={"prompt": "언제로 바꿀까요?"},
    )
    assert [row["concept"] for row in response.json()] == ["timetable-modify-date"]


def test_it_listens_on_loopback_and_refuses_other_sites(server, conversation):
    assert {each.laddr.ip for each in psutil.Process(server[2]).net_connections() if each.status == "LISTEN"} == {
        "127.0.0.1"
    }
    for headers in ({"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}):
        assert requests.get(conversation + "/calendar", headers=headers).status_code == 403
    with pytest.raises(InvalidStatus):
        connect(f"ws{conversation[4:]}/stream", origin="http://other.example")


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("text", b"{", 422),
        ("text", b'{"text": 3}', 422),
        ("text", b" " * 20_000, 413),
        ("audio", b"", 422),
        ("audio", None, 413),
    ],
    ids=range(5),
)
def test_bad_requests_get_a_reason(conversation, path, body, status):
    response = requests.post(f"{conversation}/{path}", bytes(MAX_UPLOAD_BYTES + 1) if body is None else body)
    assert (response.status_code, type(response.json()["detail"])) == (status, str)


def test_open_conversations_are_limited(server):
    answers = [requests.post(server[0] + "api/conversations") for _ in range(MAX_CONVERSATIONS + 1)]
    assert answers[-1].status_code == 429
    for answer in answers:
        if answer.ok:
            requests.delete(f"{server[0]}api/conversations/{answer.json()['id']}")
    assert requests.post(server[0] + "api/conversations").status_code == 201
