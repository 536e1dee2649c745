"""What the built-in model makes of prohibitions, several requests, roles and words that it cannot account for."""

from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import NOW, damhwa, json_rows, write_rows
from damhwa import Entity, Hypothesis, Part, Pipeline, read_turns, write_turns
from damhwa.core.context import Context
from damhwa.corpus.sentences import read_turn
from damhwa.korean.lexicon import Lexicon
from damhwa.slu.accounting import Leftovers, leftovers
from damhwa.slu.values import with_values

SATURDAY = datetime(2027, 1, 2, 9)
PIECES = "내일 |회의 잡고 |깨워 줘. |ㅋㅋ |😀|謝謝, |3시|1:1 |Zoom|30분 전에 |말고 |12,000|٣|é| |?|다음 주|뷁쒯".split(
    "|"
)


@pytest.fixture(scope="module", params=["auto", "vosk"], ids=["encoder", "svm"])
def understand(request, pipeline):
    own = Pipeline(pipeline.model, pipeline.engines, request.param)
    return lambda text, **options: own.understand(text, now=SATURDAY, **options)


def valued(result):
    return [(each.role, each.value) for each in result.entities if each.type in ("date", "time", "duration")]


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("금요일 세미나는 절대 삭제하지 마세요", "timetable-delete"),
        ("내일 오후 3시에 회의 잡지 마", "timetable-add"),
        ("주말에는 알람 맞추지 말아 줘", "alarm-add"),
    ],
)
def test_a_prohibition_is_a_reject(understand, text, concept):
    result = understand(text)
    assert (result.speech_act, result.concept) == ("reject", concept)


def test_a_question_that_mentions_an_operation_asks_for_no_change(understand):
    assert understand("목요일 오후 3시에 미팅 잡아도 안 겹쳐?").concept.startswith("timetable-search")


def test_several_requests_are_parts(understand, tmp_path):
    result = understand(text := "내일 오후 3시에 회의 잡고 모레 아침 7시에 깨워 줘")
    assert [(part.concept, [each.value or each.text for each in part.entities]) for part in result.parts] == [
        ("timetable-add", ["2027-01-03", "15:00", "회의"]),
        ("alarm-add", ["2027-01-04", "07:00"]),
    ]
    assert (result.concept, len(result.entities)) == ("timetable-add", 5)
    assert all(text[each.start : each.end] == each.text for each in result.entities)
    write_turns(tmp_path / "a.csv", [result])
    assert read_turns(tmp_path / "a.csv")[0].parts == result.parts
    assert understand("내일 오후 3시에 회의 잡아 줘").parts is None
    assert len(understand("내일 오후 3시에 회의 잡고 모레 오전 10시에 치과 검진 넣어 줘").parts) == 2


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("내일 아침 6시하고 7시에 알람 맞춰 줘", [(None, "2027-01-03"), (None, "06:00"), (None, "07:00")]),
        ("다음 주랑 다다음 주 목요일에 수영 넣어 줘", [(None, "2027-01-07"), (None, "2027-01-14")]),
        ("다음 달 3일하고 4일 일정 알려 줘", [(None, "2027-02-03"), (None, "2027-02-04")]),
        ("오후 2시 회의를 5시로 옮겨 줘", [("from", "14:00"), ("to", "17:00")]),
        ("19일 요가 목요일로 옮겨줘", [("from", "2027-01-19"), ("to", "2027-01-21")]),
        ("2월부터 매주 수요일에 요가 넣어 줘", [("start", "2027-02-01/2027-02-28"), (None, "FREQ=WEEKLY;BYDAY=WE")]),
        ("내일 오후 3시 면접 30분 전에 알림 줘", [(None, "2027-01-03"), (None, "15:00"), ("before", "14:30")]),
        ("40분 있다가 깨워 줘", [(None, "09:40")]),
        ("내일 2시간짜리 세미나 잡아 줘", [(None, "2027-01-03"), (None, "PT2H")]),
        ("1월 20일부터 2박 3일 제주 여행 넣어 줘", [(None, "2027-01-20/2027-01-22")]),
        ("3/18 19:30에 동창회 등록해 줘", [(None, "2027-03-18"), (None, "19:30")]),
    ],
)
def test_values_and_roles(pipeline, text, values):
    assert valued(pipeline.understand(text, now=SATURDAY)) == values


@pytest.mark.parametrize("title", ["1분기 계획 회의", "Zoom 미팅", "2차 면접", "1:1 면담", "넷플릭스 구독 취소"])
def test_a_title_is_kept_whole(pipeline, title):
    result = pipeline.understand(f"내일 오후 3시에 {title} 등록해 줘")
    assert (result.concept, result.entities[-1].type, result.entities[-1].text) == ("timetable-add", "content", title)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("내일 회의 잡아 줘", Leftovers()),
        ("내일 회의 금요일 잡아 줘", Leftovers(values=1)),
        ("내일 회의 세 번 잡아 줘 12", Leftovers(values=1)),
        ("내일 회의 잡지 마", Leftovers(negations=1)),
        ("내일 회의 안 잡아도 돼", Leftovers(negations=1)),
        ("내일 회의 잊지 말고 잡아 줘", Leftovers()),
        ("오늘 말고 내일 회의 잡아 줘", Leftovers()),
        ("내일 회의 옥상에서 잡아 줘", Leftovers(words=1)),
    ],
)
def test_what_a_form_leaves_over(text, left):
    entities = [
        Entity(kind, word, text.index(word), text.index(word) + 2)
        for kind, word in [("day", "내일"), ("title", "회의")]
    ]
    part = Part("request", "timetable-add", tuple(entities))
    assert leftovers(text, part, {"day": "date", "title": "name"}, {"금요일", "오늘"}) == left


def test_an_older_model_is_unsure_of_a_prohibition_that_it_takes_for_a_request():
    result = Pipeline.load(Path(__file__).with_name("models") / "0.2.0").understand("안방 불 켜지 마")
    assert (result.speech_act, result.status) == ("request", "unsure")


@pytest.mark.parametrize("text", ["ㅋㅋ", "👍", "會議", "?", "こんにちは", ""])
def test_typed_text_is_never_silence(understand, text):
    result = understand(text)
    assert (result.text, result.status, result.concept) == (text, "unsure", "none")


@pytest.mark.parametrize(("text", "act"), [("ㅇㅇ", "confirm"), ("넹", "confirm"), ("ㄴㄴ", "reject")])
def test_chat_answers(understand, text, act):
    result = understand(text, prompt="이 일정을 삭제할까요?")
    assert (result.text, result.speech_act, result.concept) == (text, act, "timetable-delete")


@pytest.mark.parametrize("answer", ["그럼 생각 좀 해볼게", "어 배고프다", "해 떴네"])
def test_what_only_begins_like_a_yes_is_no_sure_yes(understand, answer):
    result = understand(answer, prompt="이 일정을 삭제할까요?")
    assert (result.speech_act, result.status) != ("confirm", "ok")


@pytest.mark.parametrize("scores", [(None, None), (-1.0, -1.5), (-100.0, -5000.0)])
@pytest.mark.parametrize(
    "texts",
    [
        ("내일 PT 일정 잡아 줘", "내일 파티 일정 잡아 줘"),
        ("내일 Zoom 회의 잡아 줘", "내일 좀 회의 잡아 줘"),
        ("내일 회의 취소하지 마", "내일 회의 취소하자"),
        ("내일 탁본 잡아 줘", "내일 회의 잡아 줘"),
    ],
)
def test_another_recognizer_s_words_stand(pipeline, texts, scores):
    assert pipeline.rerank(list(map(Hypothesis, texts, scores))).text == texts[0]


def test_no_context_overrules_a_score_that_is_far_ahead(pipeline):
    heard = [Hypothesis("시청", -1.0), Hypothesis("세 시", -900.0)]
    assert pipeline.rerank(heard, prompt="몇 시로 바꿀까요?").text == "시청"


def test_without_the_encoder_s_files_the_svms_answer(tmp_path, monkeypatch):
    monkeypatch.setenv("DAMHWA_CACHE", str(tmp_path))
    monkeypatch.setenv("DAMHWA_ENCODER_MODEL", str(tmp_path))
    rows = write_rows(tmp_path / "a.jsonl", [{"text": "내일 일정 알려 줘", "now": NOW}] * 2)
    done = damhwa("understand", rows, "--json")
    assert [row["concept"] for row in json_rows(done.stdout)] == ["timetable-search"] * 2
    assert done.stderr.count("Going on without the encoder") == 1


def test_a_file_s_own_parts_and_roles_are_kept(tmp_path):
    row = {"id": "1", "speaker": "user", "parts": 2, "entities": [{"type": "a", "text": "b", "role": 7}]}
    write_turns(tmp_path / "b.jsonl", read_turns(write_rows(tmp_path / "a.jsonl", [row])))
    assert json_rows((tmp_path / "b.jsonl").read_text("utf-8")) == [row]


@pytest.mark.parametrize(
    ("marked", "values"),
    [
        ("{date:다음 주} {date:금요일}", ["2027-03-12"]),
        ("{date:다음 달}에 있잖아 {date:3일}하고 {date:4일}", ["2027-04-03", "2027-04-04"]),
        ("{date:3월 30일}하고 {date:2일}", ["2027-03-30", "2027-04-02"]),
        ("{date:이번 주}랑 {date:다음 주}", ["2027-03-01/2027-03-07", "2027-03-08/2027-03-14"]),
        ("{date:내일}부터 {duration:사흘 동안}", ["2027-03-02/2027-03-04", "P3D"]),
        ("{time:오후 3시} {time/before:한 30분 전쯤}", ["15:00", "14:30"]),
        ("{time/before:30분 전}", [None]),
        ("{date:금요일} {date/before:하루 전}", ["2027-03-05", "2027-03-04"]),
    ],
)
def test_values_that_lean_on_each_other(marked, values):
    turn, kinds = read_turn(marked, "request a-b"), {name: name for name in ("date", "time", "duration")}
    form = with_values(turn.form, turn.text, kinds, Lexicon.of(), NOW, Context())
    assert [entity.value for entity in form.entities] == values


@given(st.lists(st.sampled_from(PIECES), max_size=9))
def test_any_typed_text_is_kept_with_its_entities_in_place(pipeline, pieces):
    result = pipeline.understand(text := "".join(pieces).strip())
    assert (result.text, result.status in ("ok", "unsure")) == (text, True)
    assert all(text[entity.start : entity.end] == entity.text != "" for entity in result.entities)
