"""The assistant's page, in a browser."""

import io
from urllib.parse import urlsplit

import numpy as np
import pytest
import requests
import soundfile
from playwright.sync_api import expect

from conftest import browsing, calendar_text, serving
from damhwa.audio import RATE

MEETING = calendar_text("DTSTART:20270307T100000\nDTEND:20270307T113000\nRRULE:FREQ=WEEKLY;COUNT=2")
OPTIONS = ("--voice", "none", "--now", "2027-03-06T09:00")  # a Saturday
# Notes the loudest sample that reaches the speakers.
LISTENING = """
window.loudest = 0;
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (target) {
  if (target === this.context.destination) {
    const [analyser, samples] = [new AnalyserNode(this.context), new Float32Array(512)];
    connect.call(this, analyser);
    setInterval(() => (analyser.getFloatTimeDomainData(samples), loudest = Math.max(loudest, ...samples)), 10);
  }
  return connect.call(this, target);
};
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    calendar = tmp_path_factory.mktemp("page") / "달력.ics"
    with serving(calendar.parent, *OPTIONS, "--calendar", calendar) as running:
        running.calendar = calendar
        yield running


@pytest.fixture
def page(server):
    server.calendar.write_text(MEETING, "utf-8")
    with browsing(server.address, script=LISTENING) as opened:
        yield opened


def type_in(page, words):
    replies = page.locator(".turn.system")
    count = replies.count()
    page.fill("#words", words)
    page.press("#words", "Enter")
    expect(replies).to_have_count(count + 1)
    return replies.last


def wav(samples, name="a.wav"):
    soundfile.write(file := io.BytesIO(), samples, RATE, format="WAV")
    return {"name": name, "mimeType": "audio/wav", "buffer": file.getvalue()}


def test_noise_at_a_confirmation_deletes_nothing_and_a_reload_keeps_the_question(server, page):
    expect(type_in(page, "내일 회의 삭제해 줘")).to_contain_text("Shall I delete “회의”, tomorrow 10 am to 11:30 am?")
    expect(page.locator(".turn.system small")).to_have_text("asks to confirm · delete an event")
    beep = 0.3 * np.sin(2 * np.pi * 440 * np.arange(RATE // 2) / RATE)
    for noise in (np.pad(beep, RATE // 2), np.random.default_rng(0).normal(0, 0.05, RATE)):
        with page.expect_response("**/audio"):
            page.set_input_files("#file", wav(noise))
        expect(page.locator("#status")).to_have_text("a.wav: No speech in that recording.")
    assert server.calendar.read_text("utf-8") == MEETING
    page.reload()
    expect(type_in(page, "네")).to_contain_text("삭제했어요")
    page.reload()
    type_in(page, "되돌려 줘")
    type_in(page, "네")
    expect(page.locator(".turn.user")).to_have_count(4)
    expect(page.locator(".entry")).to_have_count(2)


def test_an_alarm_is_shown_and_heard(server, page):
    page.click("#today")
    with page.expect_response("**/alarms?*"):
        pass
    alarm = "BEGIN:VALARM\nACTION:AUDIO\nTRIGGER:PT0S\nREPEAT:900\nDURATION:PT2S\nEND:VALARM"
    server.calendar.write_text(calendar_text(f"SUMMARY:약 먹기\nDTSTART:20270306T090000\n{alarm}"), "utf-8")
    expect(page.locator(".turn.alarm").first).to_contain_text("Now ringing: “약 먹기”")
    page.wait_for_function("() => loudest > 0.1")


def test_samples_run_on_a_scratch_calendar_again_and_again(server, page):
    type_in(page, "내일 회의 삭제해 줘")
    for _ in range(2):
        for number in range(7):
            count = page.locator(".turn.system").count()
            page.locator("#samples button").nth(number).dblclick()
            expect(page.locator(".turn.system")).to_have_count(count + 1)
            if number == 1:  # the question corrected its words
                expect(page.locator(".heard")).to_have_text("4시요")
                expect(page.locator(".rival")).to_contain_text("the recognizer's first choice")
                expect(page.locator(".reason").first).to_have_class("reason context")
        expect(page.locator(".turn.system").last).to_contain_text("3월 11일 목요일 오후 4시 동창회가 있어요.")
        expect(page.locator(".entry")).to_have_text(["16:00–17:00 동창회"])
    expect(page.locator(".rival")).to_contain_text("Compared with")
    expect(type_in(page, "네")).to_contain_text("I changed nothing")
    expect(page.locator("#whose")).to_have_text("My calendar")
    assert server.calendar.read_text("utf-8") == MEETING


def test_a_bad_file_skips_no_other_and_a_long_one_is_transcribed(server, page, say):
    page.click("#language")
    long = np.r_[say("내일 회의 삭제해 줘."), np.zeros(31 * RATE), say("오늘은 날씨가 좋습니다.")]
    bad = {"name": "깨진.wav", "mimeType": "audio/wav", "buffer": b"not sound"}
    page.set_input_files("#file", [bad, wav(long, "강의.wav")])
    expect(page.locator("#status.error")).to_contain_text("깨진.wav: 읽을 수 없습니다.")
    expect(page.locator(".notice")).to_contain_text("강의.wav")
    expect(page.locator(".turn")).to_contain_text(["삭제", "날씨"])
    server.calendar.write_text("not a calendar")
    page.click("#today")
    expect(page.locator("#status.error")).to_have_text("달력.ics: 달력 파일을 읽을 수 없습니다.")


def test_the_calendar_hides_nothing(server, page):
    expect(page.locator("[data-day='2027-03-07'] .entry")).to_have_text(
        "10:00–11:30 회의 every week on Sunday, until 14 March"
    )
    server.calendar.write_text(
        calendar_text("DTSTART:20270301T000000\nRRULE:FREQ=HOURLY;INTERVAL=4;COUNT=150"), "utf-8"
    )
    page.click("#today")
    expect(page.locator(".entry")).to_have_count(150)
    page.click("#unit")
    page.click("#later")
    expect(page.locator(".day").first).to_have_attribute("data-day", "2027-03-08")
    expect(page.locator(".entry")).to_have_count(42)


def test_a_double_click_sends_once(page):
    page.fill("#words", "내일 일정 알려 줘")
    page.dblclick("#send")
    expect(page.locator(".turn.system")).to_have_count(1)
    type_in(page, "고마워")
    expect(page.locator(".turn.user")).to_have_count(2)


def test_talk_keeps_the_focus_and_never_claims_to_listen_while_a_sound_plays(server, tmp_path):
    server.calendar.write_text(MEETING, "utf-8")
    soundfile.write(silence := tmp_path / "silence.wav", np.zeros(RATE), RATE)
    with browsing(server.address, silence) as page:
        page.press("#microphone", "Enter")
        expect(page.locator("#status")).to_have_text("Listening…")
        expect(page.locator("#microphone")).to_be_focused()
        playing = "async () => ((await import('/sounds.js')).chime(), document.getElementById('status').textContent)"
        assert page.evaluate(playing) == "Speaking; the microphone is paused."
        expect(page.locator("#status")).to_have_text("Listening…")


def test_after_a_restart_it_says_so_and_a_pending_yes_does_nothing(tmp_path):
    (calendar := tmp_path / "a.ics").write_text(MEETING, "utf-8")
    options = (*OPTIONS, "--engine", "vosk", "--calendar", calendar)
    with serving(tmp_path, *options) as first, browsing(first.address) as page:
        expect(type_in(page, "내일 회의 삭제해 줘")).to_contain_text("삭제할까요?")
        first.stop()
        expect(page.locator("#status.error")).to_contain_text("Cannot reach the server")
        with serving(tmp_path, *options, port=urlsplit(first.address).port):
            expect(page.locator(".notice")).to_contain_text("The conversation was reset")
            expect(page.locator("#status")).to_be_empty()
            expect(type_in(page, "네")).to_contain_text("I changed nothing")
    assert calendar.read_text("utf-8") == MEETING


def test_a_scratch_conversation_never_touches_the_file(server):
    server.calendar.write_text(MEETING, "utf-8")
    api = server.address + "api/conversations"
    scratch = f"{api}/{requests.post(api, json={'scratch': True}).json()['id']}"
    requests.post(scratch + "/text", json={"text": "내일 아침 7시에 깨워 줘"})
    assert [row["title"] for row in requests.get(scratch + "/calendar").json()] == ["알람"]
    assert server.calendar.read_text("utf-8") == MEETING
