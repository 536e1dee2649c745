import json
import subprocess
from contextlib import ExitStack
from datetime import date, timedelta

import numpy as np
import psutil
import pytest
import requests
import soundfile
from icalendar import Calendar
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from conftest import browsing, serving, wait_for
from damhwa.audio import RATE
from damhwa.service.bodies import MAX_UPLOAD_BYTES
from damhwa.service.state import MAX_ASSISTANTS


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    calendar = tmp_path_factory.mktemp("web") / "달력.ics"
    with serving(calendar.parent, "--voice", "pyttsx3", "--calendar", calendar) as running:
        yield running.address, calendar, running.pid


@pytest.fixture
def conversation(server):
    url = f"{server[0]}api/conversations/{requests.post(server[0] + 'api/conversations').json()['id']}"
    yield url
    requests.delete(url)


@pytest.fixture
def browse(server):
    with ExitStack() as stack:

        def open_page(microphone=None):
            page = stack.enter_context(browsing(server[0], microphone))
            page.uncheck("#voice")
            return page

        yield open_page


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
    page = browse(wav)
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
    answers = [requests.post(server[0] + "api/conversations") for _ in range(MAX_ASSISTANTS + 1)]
    assert answers[-1].status_code == 429
    for answer in answers:
        if answer.ok:
            requests.delete(f"{server[0]}api/conversations/{answer.json()['id']}")
    assert requests.post(server[0] + "api/conversations").status_code == 201


def test_only_the_assistant_opens_the_calendar(tmp_path):
    calendar = tmp_path / "my.ics"
    with serving(tmp_path, "--engine", "vosk", "--calendar", calendar, "--now", "2027-03-01T09:00") as running:
        api = running.address + "api/conversations"
        plain = f"{api}/{requests.post(api, json={'assistant': False}).json()['id']}"
        answer = requests.post(plain + "/text", json={"text": "내일 오후 3시에 회의 잡아 줘"}).json()
        assert (answer["heard"]["entities"][0]["value"], answer["reply"]) == ("2027-03-02", None)
        assert requests.get(plain + "/calendar").status_code == 409
        assert not calendar.exists()

        calendar.write_text("not a calendar")
        refusal = requests.post(api)
        assert (refusal.status_code, "my.ics" in refusal.json()["detail"]) == (503, True)

        calendar.unlink()
        assisted = f"{api}/{requests.post(api).json()['id']}"
        assert requests.post(assisted + "/system", json={"text": "네?"}).status_code == 409
        requests.post(assisted + "/hypotheses", json={"hypotheses": ["내일 오후 3시에 회의 잡아 줘"]})
        assert events(calendar) == [("회의", "2027-03-02 15:00")]
        assert [entry["title"] for entry in requests.get(assisted + "/calendar").json()] == ["회의"]
