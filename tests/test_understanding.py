import pytest

from conftest import NOW
from damhwa import Hypothesis, Pipeline
from damhwa.runtime.errors import InputError


def tags(turn):
    return turn.speech_act, turn.concept, [(entity.type, entity.text, entity.value) for entity in turn.entities]


@pytest.mark.parametrize(
    ("prompt", "text", "expected"),
    [
        (None, "다음 주 수요일에 치과 예약 잡아 줘", ("request", "timetable-add")),
        (None, "내일 아침 여섯 시에 깨워", ("request", "alarm-add")),
        (None, "지금 몇 시야?", ("ask-ref", "clock-search-time")),
        (None, "신나는 노래 좀 틀어 봐", ("request", "none")),
        ("언제로 바꿀까요?", "목요일", ("response", "timetable-modify-date")),
        ("언제 일정을 알려 드릴까요?", "목요일", ("response", "timetable-search-date")),
        ("이 일정을 삭제할까요?", "아니", ("reject", "timetable-delete")),
    ],
)
def test_acts_and_concepts(pipeline, prompt, text, expected):
    assert tags(pipeline.understand(text, prompt=prompt))[:2] == expected


def test_entities_have_offsets_and_values(pipeline):
    text = "3월 5일 저녁 7시 반에 시청역에서 박서준 씨랑 회식 잡아 줘"
    result = pipeline.understand(text, now=NOW)
    assert tags(result)[2] == [
        ("date", "3월 5일", "2027-03-05"),
        ("time", "저녁 7시 반", "19:30"),
        ("place", "시청역", None),
        ("person", "박서준", None),
        ("content", "회식", None),
    ]
    assert all(text[entity.start : entity.end] == entity.text for entity in result.entities)


def test_a_bare_hour_is_marked_ambiguous(pipeline):
    (entity,) = pipeline.understand("세 시", prompt="몇 시로 바꿀까요?").entities
    assert {entity.value, *entity.alternatives} == {"03:00", "15:00"}


def test_a_value_that_is_taken_back_is_no_entity(pipeline):
    assert tags(pipeline.understand("화요일 아니 수요일", prompt="언제로 바꿀까요?", now=NOW))[2] == [
        ("date", "수요일", "2027-03-03")
    ]


def test_the_tagger_finds_a_name_that_no_list_has(pipeline):
    assert not pipeline.model.parser.knows("민보겸")
    assert ("person", "민보겸", None) in tags(pipeline.understand("내일 민보겸 씨하고 회의 잡아 줘"))[2]


def test_spacing_and_digits_do_not_change_the_form(pipeline):
    texts = ["내일 오후 3시에 회의 잡아 줘", "내 일오후 세 시에회의 잡아줘"]
    assert len({pipeline.understand(text).form.key for text in texts}) == 1


def test_a_question_stays_open_after_say_that_again(pipeline):
    conversation = pipeline.conversation(prompt="몇 시에 알람을 맞출까요?")
    conversation.understand("어 그게")
    conversation.system("다시 한번 말씀해 주세요.")
    assert tags(conversation.understand("일곱 시"))[:2] == ("response", "alarm-add-time")


def test_text_past_the_limit_is_refused(pipeline):
    with pytest.raises(InputError, match="limit"):
        pipeline.understand("일정 " * 100_000)


@pytest.fixture(scope="module")
def rerankers(pipeline):
    return lambda name, **changes: Pipeline(pipeline.model, pipeline.engines, reranker=name, **changes)


def test_the_question_decides_and_the_reasons_add_up(pipeline, rerankers):
    heard = [Hypothesis("시청", -1.0), Hypothesis("세 시", -1.0)]
    at_time, at_place = (
        pipeline.rerank(heard, prompt=prompt) for prompt in ("몇 시로 바꿀까요?", "장소를 말씀해 주세요.")
    )
    assert (at_time.text, at_place.text) == ("세 시", "시청")
    assert sum(at_time.reasons.values()) == pytest.approx(-at_time.hypotheses[1].extra["ranker_score"], abs=0.02)
    assert not any(
        name.startswith(("P(", "fits", "has what"))
        for name in rerankers("context-free").rerank(heard, prompt="몇 시요?").reasons
    )


def test_a_listed_name_repairs_one_that_sounds_alike(pipeline):
    heard = ["내일 민부겸 씨하고 회의 잡아 줘"]
    assert pipeline.rerank(heard).text == heard[0]
    result = Pipeline.load(names={"person": ["민보겸", "박서준"]}).rerank(heard)
    assert result.text == "내일 민보겸 씨하고 회의 잡아 줘"


def test_an_empty_list_is_no_speech(pipeline):
    assert pipeline.rerank(["", "..."]).status == "no-speech"


@pytest.mark.parametrize("prompt", ["누구와 만나세요?", "언제로 바꿀까요?", "이 일정을 삭제할까요?"])
@pytest.mark.parametrize(
    ("text", "concept"),
    [("내일 일정 알려 줘", "timetable-search"), ("오늘 날씨 어때", "none"), ("알람 꺼 줘", "alarm-delete")],
)
def test_a_new_subject_is_no_answer(pipeline, prompt, text, concept):
    assert pipeline.understand(text, prompt=prompt).concept == concept


def test_a_bare_value_keeps_its_entity_without_context(pipeline):
    assert [entity.value for entity in pipeline.understand("오후 4시").entities] == ["16:00"]


def test_a_yes_or_no_without_a_question_names_no_task(pipeline):
    assert {pipeline.understand(text).concept for text in ("네, 좋습니다.", "아니요, 됐어요.")} == {"none"}
