import json
import re
import socket
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import openai
import pytest
import requests
import soundfile
from playwright.sync_api import expect
from websockets.sync.client import connect

from conftest import browsing, damhwa, serving, wait_for
from damhwa.audio import RATE
from damhwa.runtime.resources import SAMPLES

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    damhwa("train", "--domain", "restaurant", "--text", "12000", "--everything", "--out", folder / "model")
    with serving(folder, "--model", folder / "model", "--now", "2027-03-01T09:00") as running:
        yield running
    assert "Traceback" not in running.log.read_text("utf-8")


@pytest.fixture(scope="module")
def client(server):
    return openai.OpenAI(base_url=server.address + "v1", api_key="unused", max_retries=0)


@pytest.fixture(scope="module")
def long_recording(say, tmp_path_factory):
    path, pause = tmp_path_factory.mktemp("long") / "call.wav", np.zeros(14 * RATE)
    soundfile.write(path, np.r_[say("토요일 저녁에 예약하고 싶어요."), pause, pause, say("주차할 수 있나요?")], RATE)
    return path


class Call:
    def __init__(self, server, **options):
        opened = requests.post(server.address + "api/conversations", json=options).json()
        self.url = f"{server.address}api/conversations/{opened['id']}"

    def system(self, text, **tags):
        return requests.post(self.url + "/system", json={"text": text, **tags}).json()

    def user(self, route, **body):
        answer = requests.post(f"{self.url}/{route}", **body).json()
        assert answer["reply"] is None
        return answer["heard"]


def values(heard):
    return {entity["type"]: entity.get("value", entity["text"]) for entity in heard["entities"]}


def test_a_restaurant_booking_from_greeting_to_thanks(server, clip, say):
    call = Call(server)
    assert call.system("안녕하세요. 무엇을 도와드릴까요?")["speech_act"] == "opening"
    heard = call.user("text", json={"text": "토요일에 예약하고 싶은데요"})
    assert (heard["concept"], values(heard)) == ("booking-create", {"date": "2027-03-06"})

    call.system("몇 시에 오시나요?")
    heard = call.user("audio", data=clip("저녁 일곱 시요.").read_bytes())
    assert (heard["concept"], values(heard)) == ("booking-create-time", {"time": "19:00"})

    call.system("모두 몇 분이세요?")
    heard = call.user("hypotheses", json={"hypotheses": ["내 명이요", "네 명이요"]})
    assert (heard["text"], heard["concept"]) == ("네 명이요", "booking-create-party")

    call.system("토요일 저녁 7시, 네 분으로 예약할까요?", speech_act="ask-confirm", concept="booking-create")
    with connect(f"ws{call.url[4:]}/stream") as stream:
        stream.send((say("네, 그렇게 해 주세요.") * 30000).astype("<i2").tobytes())
        stream.send("end")
        heard = json.loads(stream.recv())["heard"]
    assert (heard["speech_act"], heard["concept"]) == ("confirm", "booking-create")

    call.system("예약되었습니다.")
    assert call.user("text", json={"text": "감사합니다"})["speech_act"] == "expressive"
    assert requests.delete(call.url).status_code == 204


def test_the_system_s_question_changes_the_words_and_their_meaning(server):
    def heard_after(question, route, body):
        call = Call(server)
        call.system(question)
        return call.user(route, json=body)

    close_call = {"hypotheses": [{"text": "십 일이요", "score": -1}, {"text": "십 인이요", "score": -1}]}
    assert heard_after("언제 방문하시나요?", "hypotheses", close_call)["text"] == "십 일이요"
    assert heard_after("모두 몇 분이세요?", "hypotheses", close_call)["text"] == "십 인이요"
    assert heard_after("언제 방문하시나요?", "text", {"text": "금요일이요"})["concept"] == "booking-create-date"
    assert (
        heard_after("예약하신 날짜가 언제인가요?", "text", {"text": "금요일이요"})["concept"] != "booking-create-date"
    )


def test_the_tags_that_a_system_turn_lacks_are_found(server):
    turn = Call(server).system("몇 시에 오시나요?", concept="booking-update-time")
    assert (turn["speech_act"], turn["concept"]) == ("ask-ref", "booking-update-time")


def test_a_conversation_has_its_own_clock_and_word_times(server, clip):
    heard = Call(server, now="2028-02-28T10:00", word_times=True).user(
        "audio", data=clip("내일 예약할게요.").read_bytes()
    )
    assert values(heard) == {"date": "2028-02-29"}
    assert [word["text"] for word in heard["words"]] == heard["text"].split()


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "api/conversations", b'{"asistant": false}', 422, "asistant"),
        ("POST", "api/conversations/none/text", b'{"text": "a"}', 404, "no such conversation"),
        ("POST", "ID/text", b"", 422, "missing"),
        ("POST", "ID/text", b"\xff", 422, "JSON"),
        ("POST", "ID/text", b"[" * 9000, 422, "JSON"),
        ("POST", "ID/text", b'{"text": "\\ud800"}', 422, "text"),
        ("POST", "ID/system", b'{"text": "a", "entities": [{"text": "a"}]}', 422, "entities[0].type is missing"),
        ("POST", "ID/hypotheses", json.dumps({"hypotheses": ["네"] * 201}), 422, "limit of 200"),
        ("POST", "ID/hypotheses", b'{"hypotheses": [{"text": "a", "score": NaN}]}', 422, "score"),
        ("POST", "api/transcribe?now=soon", b"a", 422, "now"),
        ("POST", "v1/audio/transcriptions", b"{}", 400, "multipart"),
        ("PUT", "api/transcribe", b"", 405, "Not Allowed"),
        ("GET", "ID/calendar", b"", 404, "Not Found"),
    ],
    ids=range(13),
)
def test_errors_have_one_shape(server, method, path, body, status, cause):
    url = path.replace("ID", Call(server).url) if "ID" in path else server.address + path
    response = requests.request(method, url, data=body)
    failure = response.json()
    assert (response.status_code, set(failure["error"])) == (status, {"message", "type", "param", "code"})
    assert cause in failure["detail"] == failure["error"]["message"]


@pytest.mark.parametrize("path", ["/api/transcribe", "/v1/audio/transcriptions"])
def test_a_dropped_upload_leaves_no_traceback(server, path):
    address = urlsplit(server.address)
    head = f"POST {path} HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: 99999\r\n"
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(f"{head}Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n".encode())
    assert Call(server).user("text", json={"text": "안녕하세요"})["status"] != "error"
    assert "Traceback" not in server.log.read_text("utf-8")


def test_the_description_has_every_route_and_no_loose_reference(server):
    text = requests.get(server.address + "openapi.json").text
    description = json.loads(text)
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', text)) <= set(description["components"]["schemas"])
    for route in ("system", "text", "hypotheses", "audio"):
        operation = description["paths"][f"/api/conversations/{{name}}/{route}"]["post"]
        assert operation["requestBody"]["content"]
        assert set(operation["responses"]) == {"200", "4XX", "5XX"}
    assert "multipart/form-data" in description["paths"]["/v1/audio/transcriptions"]["post"]["requestBody"]["content"]


def test_openai_s_client_gets_each_format(client, clip):
    def create(**options):
        return client.audio.transcriptions.create(model="whisper-1", file=clip("저녁 일곱 시요."), **options)

    plain = create(language="ko", temperature=0.2)
    openai.types.audio.Transcription.model_validate(plain.to_dict())
    assert "7시" in plain.text
    assert create(response_format="text") == plain.text + "\n"
    assert re.fullmatch(rf"1\n00:00:00,\d+ --> 00:00:0\d,\d+\n{plain.text}\n\n", create(response_format="srt"))
    assert create(response_format="vtt").startswith("WEBVTT\n\n00:00:00.")

    verbose = create(response_format="verbose_json", timestamp_granularities=["word"], prompt="몇 시에 오시나요?")
    openai.types.audio.TranscriptionVerbose.model_validate(verbose.to_dict())
    assert verbose.duration == pytest.approx(soundfile.info(clip("저녁 일곱 시요.")).duration, abs=0.01)
    assert [word.word for word in verbose.words] == verbose.text.split()
    assert verbose.concept == verbose.segments[0].concept == "booking-create-time"


def test_openai_s_client_streams_a_long_recording(client, long_recording):
    *deltas, done = client.audio.transcriptions.create(model="any", file=long_recording, stream=True)
    assert [event.type for event in (*deltas, done)] == ["transcript.text.delta"] * 2 + ["transcript.text.done"]
    assert "".join(event.delta for event in deltas) == done.text
    assert "주차" in deltas[1].delta


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"language": "en"}, "only Korean"),
        ({"response_format": "diarized_json"}, "response_format"),
        ({}, "not readable as audio"),
        ({"stream": True}, "not readable as audio"),
    ],
)
def test_openai_s_client_is_told_the_cause(client, options, cause):
    with pytest.raises(openai.BadRequestError, match=cause):
        client.audio.transcriptions.create(model="any", file=("a.wav", b"not sound"), **options)


def test_a_long_recording_is_no_turn(server, long_recording):
    response = requests.post(Call(server).url + "/audio", long_recording.read_bytes())
    assert "not transcribed; send it to /api/transcribe" in response.json()["detail"]


def test_the_console_takes_the_system_s_line_and_speech(server, say, tmp_path):
    soundfile.write(wav := tmp_path / "a.wav", np.r_[np.zeros(RATE), say("저녁 일곱 시요."), np.zeros(2 * RATE)], RATE)
    with browsing(server.address, microphone=wav) as page:
        page.fill("#prompt", "몇 시에 오시나요? <b>")
        page.press("#prompt", "Enter")
        expect(page.locator(".turn.system")).to_contain_text("몇 시에 오시나요? <b>ask-ref · booking-create-time")
        page.click("#microphone")
        wait_for(page.locator(".lists .winner").count)
        expect(page.locator("#explanation")).to_contain_text("booking-create-time")
        expect(page.locator("#explanation")).to_contain_text("In answer to: 몇 시에 오시나요?")


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("docs/programs.md", ["timetable-modify-date", "일곱 시요 booking-create-time 19:00", "booking-create-date"]),
        ("tests/programs/0.2.0.md", ["response timetable-modify-date 20"]),
    ],
)
def test_the_documented_programs_run(server, say, long_recording, tmp_path, monkeypatch, capsys, page, printed):
    speech = say("다음 주 금요일이요.")
    soundfile.write(tmp_path / "clip.wav", speech, RATE)
    (tmp_path / "meeting.mp4").symlink_to(long_recording)
    (tmp_path / "corpora").symlink_to(SAMPLES.parent.parent)
    monkeypatch.chdir(tmp_path)
    names = {"samples": np.repeat(speech, 3), "files": ["clip.wav"] * 2}
    for program in re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text("utf-8")):
        exec(program.replace("http://127.0.0.1:8765/", server.address), names)
    output = capsys.readouterr().out
    assert [words for words in printed if words not in output] == []
    assert ["금요일" in result.text for result in names["results"]] == [True, True]
