from datetime import datetime, timedelta

import numpy as np
import pytest

from conftest import NOW
from damhwa import Entity
from damhwa.assistant.details import Details
from damhwa.assistant.search import Query
from damhwa.service.live import LiveTurns


@pytest.fixture
def busy(talk):
    talk.add("내일 오전 10시에 회의 잡아 줘", "내일 오후 3시에 면접 잡아 줘", "금요일 오후 2시에 회의 잡아 줘")
    assert talk.entries == BUSY
    return talk


BUSY = ["02 10:00 회의", "02 15:00 면접", "05 14:00 회의"]


def test_it_asks_for_what_is_missing(talk):
    assert talk("다음 주 수요일에 치과 검진 잡아 줘") == "몇 시로 잡을까요?"
    assert talk("세 시") == "오전인가요, 오후인가요?"
    assert talk("오후").startswith("3월 10일 수요일 오후 3시부터 4시까지 치과")
    assert talk.entries[0].startswith("10 15:00 치과")


def test_it_asks_for_everything(talk):
    questions = [talk(text) for text in ("일정 하나 추가해 줘", "동창회", "다음 주", "다음 주 토요일", "저녁", "7시")]
    assert questions[:5] == [
        "어떤 일정인가요?",
        "날짜는 언제인가요?",
        "날짜는 언제인가요?",
        "몇 시로 잡을까요?",
        "몇 시로 잡을까요?",
    ]
    talk("네")
    assert talk.entries == ["13 19:00 동창회"]


def test_a_task_can_be_called_off_or_left_for_another(talk):
    assert talk("내일 회의 잡아 줘", "취소") == "네, 그만둘게요."
    assert talk("내일 회의 잡아 줘", "지금 몇 시야?") == "지금은 오전 9시예요. 몇 시로 잡을까요?"
    assert talk.entries == []


def test_search(busy):
    assert busy("내일 일정 알려 줘") == "내일 오전 10시 회의, 내일 오후 3시 면접이 있어요."
    assert busy("면접이 언제야?") == "면접은 내일 오후 3시예요."
    assert busy("목요일에 일정 있어?") == "목요일 일정은 없어요."
    assert busy("오늘 며칠이야?") == "오늘은 3월 1일 월요일이에요."


def test_a_clash_is_pointed_out_and_can_be_corrected(busy):
    assert busy("내일 오전 10시 반에 운동 잡아 줘").startswith("내일 오전 10시 회의와 겹쳐요.")
    busy("아니 오후 5시로 해 줘")
    assert "02 17:00 운동" in busy.entries


def test_deleting_asks_which_confirms_and_can_be_undone(busy):
    assert busy("회의 취소해 줘").endswith("중에 어느 것인가요?")
    assert busy("두 번째") == "3월 5일 금요일 오후 2시 회의를 삭제할까요?"
    assert busy.entries == BUSY
    busy("응")
    assert busy.entries == BUSY[:2]
    busy("되돌려 줘", "네")
    assert busy.entries == BUSY


@pytest.mark.parametrize(
    "answer",
    ["아니", "아니 지우지 마", "취소", "글쎄", "오늘 날씨 어때?", "네 아니 잠깐만", "응 그냥 둬", "어 안 지워도 돼"],
)
def test_only_a_clear_yes_deletes(busy, answer):
    busy("면접 삭제해 줘", answer)
    assert busy.entries == BUSY


def test_a_whole_day_can_be_cleared(busy):
    busy("내일 일정 전부 삭제해 줘", "응")
    assert busy.entries == BUSY[2:]


@pytest.mark.parametrize(
    ("texts", "changed"),
    [
        (["면접을 목요일로 옮겨 줘"], "04 15:00 면접"),
        (["내일 면접을 모레 오전 11시로 바꿔 줘"], "03 11:00 면접"),
        (["면접 시간을 4시로 바꿔 줘"], "02 16:00 면접"),
        (["면접을 한 시간 뒤로 미뤄 줘"], "02 16:00 면접"),
        (["면접이 언제야?", "그 약속 장소를 강남역으로 바꿔 줘"], "02 15:00 면접 강남역"),
        (["면접 일정 바꿔 줘", "날짜", "3월 4일"], "04 15:00 면접"),
        (["면접을 목요일로 옮겨 줘", "아니 수요일로"], "03 15:00 면접"),
    ],
)
def test_changes_are_confirmed_first(busy, texts, changed):
    assert busy(*texts).endswith("바꿀까요?")
    assert busy.entries == BUSY
    busy("네")
    assert busy.entries == sorted([BUSY[0], changed, BUSY[2]])


def test_a_detail_can_follow_the_new_event(talk):
    talk("내일 오후 3시에 면접 잡아 줘", "장소는 시청역이야", "응")
    assert talk.entries == ["02 15:00 면접 시청역"]


def test_repeating_events_and_single_occurrences(talk):
    assert talk("매주 토요일 오전 10시에 수영 등록해 줘") == "매주 토요일 오전 10시부터 11시까지 수영을 등록했어요."
    talk("다음 주 토요일 수영을 오후 2시로 바꿔 줘", "응")
    assert talk.entries == ["06 10:00 수영", "13 14:00 수영"]
    assert "한 번만" in talk("수영 삭제해 줘")
    talk("응", "응")
    assert talk.entries == ["13 14:00 수영"]
    talk("수영 일정 전부 삭제해 줘", "응")
    assert talk.entries == []


def test_alarms_are_valarms_that_ring_change_and_go(talk):
    assert talk("내일 아침 7시에 깨워 줘") == "내일 오전 7시 알람을 맞췄어요."
    assert "BEGIN:VALARM" in talk.path.read_text("utf-8")
    talk("알람을 7시 30분으로 바꿔 줘", "응")
    assert talk("알람 뭐 있어?") == "내일 오전 7시 30분 알람이 있어요."
    talk("20분 뒤에 알람 맞춰 줘")
    assert talk.assistant.ringing() == []
    talk.now += timedelta(minutes=21)
    assert [each.korean for each in talk.assistant.ringing()] == ["오늘 오전 9시 20분 알람이에요."]
    assert talk.assistant.ringing() == []
    talk("내일 알람 삭제해 줘", "응")
    assert talk.entries == ["01 09:20 알람"]


def test_a_change_by_another_program_during_the_question_is_kept(busy):
    busy("면접 삭제해 줘")
    busy.path.write_text(busy.path.read_text("utf-8").replace("SUMMARY:면접", "SUMMARY:최종 면접"), "utf-8")
    assert "다른 프로그램" in busy("응")
    assert "02 15:00 최종 면접" in busy.entries


def test_live_sound_gives_partial_text_and_then_a_turn(talk, say):
    live = LiveTurns(talk.assistant, 16000)
    sound = np.r_[say("내일 오후 2시에 동창회 일정 추가해 줘."), np.zeros(16000, np.float32)]
    *partials, (_, exchange) = (event for block in np.array_split(sound, 100) for event in live.push(block))
    assert any(text.startswith("내일") for text in partials)
    assert exchange.heard.concept == "timetable-add"
    assert talk.entries == ["02 14:00 동창회"]


def test_all_means_what_was_just_listed_and_only_those_occurrences(busy):
    busy("매주 화요일 저녁 7시에 수영 등록해 줘", "내일 일정 알려 줘", "그거 다 지워 줘", "응")
    assert busy.entries == [BUSY[2], "09 19:00 수영", "16 19:00 수영"]


def test_a_title_that_sounds_alike_is_not_taken_along(busy):
    busy("목요일 저녁 7시에 회식 잡아 줘", "회의 전부 삭제해 줘", "응")
    assert busy.entries == [BUSY[1], "04 19:00 회식"]


def test_a_day_that_is_not_understood_matches_nothing(busy):
    assert "찾지 못했어요" in busy("2월 30일 일정 전부 삭제해 줘")


def test_a_correction_inside_the_questions_number_is_no_yes(busy):
    assert busy("면접을 낮 12시로 바꿔 줘", "응 2시로 해 줘").endswith("오후 2시부터 3시까지 면접으로 바꿀까요?")


def test_an_alarm_over_several_days_rings_on_each(talk):
    talk("내일부터 목요일까지 아침 7시에 깨워 줘")
    assert talk.entries == ["02 07:00 알람", "03 07:00 알람", "04 07:00 알람"]


def test_an_event_that_changes_while_it_asks_for_the_new_time_is_left_alone(busy):
    busy("면접 시간 바꿔 줘")
    busy.path.write_text(busy.path.read_text("utf-8").replace("SUMMARY:면접", "SUMMARY:최종 면접"), "utf-8")
    assert "다른 프로그램" in busy("오후 5시", "응")
    assert "02 15:00 최종 면접" in busy.entries


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("회의 빼고 내일 일정 다 지워 줘", [BUSY[0], BUSY[2]]),
        ("내일 일정 면접만 남기고 다 지워 줘", BUSY[1:]),
        ("내일이랑 금요일 일정 다 지워 줘", []),
    ],
)
def test_exceptions_and_several_days(busy, text, left):
    busy("수요일 저녁 7시에 회식 잡아 줘", text, "응")
    assert busy.entries == sorted([*left, "03 19:00 회식"])


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("금요일 밤 12시에 알람 맞춰 줘", ["06"]),
        ("매주 금요일 밤 12시에 알람 맞춰 줘", ["06", "13"]),
        ("매달 3일 밤 12시에 알람 맞춰 줘", ["04"]),
        ("매일 밤 12시에 알람 맞춰 줘", ["02", "03"]),
    ],
)
def test_midnight_ends_the_day_that_is_named(talk, text, days):
    assert "새벽 0시" in talk(text)
    assert talk.entries[:2] == [f"{day} 00:00 알람" for day in days]


def test_an_event_moves_on_to_midnight_and_is_found_there(talk):
    talk("금요일 밤 11시에 회의 잡아 줘", "회의를 밤 12시로 바꿔 줘", "응")
    assert talk.entries == ["06 00:00 회의"]
    assert "회의가 있어요" in talk("금요일 밤 12시에 일정 있어?")


def test_a_new_day_hour_and_place_together(busy):
    busy("면접을 목요일 오후 4시 강남역으로 바꿔 줘", "응")
    assert "04 16:00 면접 강남역" in busy.entries


def test_a_title_is_no_undo(busy):
    assert "등록" in busy("목요일 오후 3시에 서버 복구 회의 잡아 줘")


def test_an_undo_that_cannot_be_written_can_be_tried_again(busy):
    busy("면접 삭제해 줘", "응", "되돌려 줘")
    good = busy.path.read_bytes()
    busy.path.write_bytes(good[:100])
    assert "쓸 수 없어서" in busy("응")
    busy.path.write_bytes(good)
    busy("되돌려 줘", "응")
    assert busy.entries == BUSY


def test_each_request_of_a_turn_is_carried_out(talk):
    assert talk("내일 회의 잡고 모레 아침 7시에 깨워 줘") == "몇 시로 잡을까요?"
    talk("오후 3시")
    assert talk.entries == ["02 15:00 회의", "03 07:00 알람"]


def test_another_task_leaves_the_requests_that_wait_and_says_so(talk):
    assert talk("내일 회의 잡고 모레 아침 7시에 깨워 줘", "금요일 면접 삭제해 줘").startswith("하던 일은 그만둘게요.")
    assert talk.entries == []


@pytest.mark.parametrize("text", ["목요일 오후 3시에 회의 잡지 마", "금요일 회의는 취소하지 말아 줘"])
def test_a_prohibition_changes_nothing(busy, text):
    assert busy(text) == "네, 그대로 둘게요."
    assert busy.entries == BUSY


def test_a_repetition_keeps_to_its_start_and_end(talk):
    talk("3월 8일부터 3월 14일까지 매주 수요일 오후 3시에 요가 넣어 줘", "응")
    assert talk.entries == ["10 15:00 요가"]


@pytest.mark.parametrize(
    ("entities", "left"),
    [
        ([Entity("date", "수요일", value="2027-03-03", role="until")], BUSY[2:]),
        ([Entity("content", "면접", role="not"), Entity("date", "내일", value="2027-03-02")], BUSY[1:]),
        ([Entity("date", "개학", role="until")], BUSY),
    ],
)
def test_roles_narrow_what_is_sought(busy, entities, left):
    details = Query(Details.of(entities), NOW.date())
    entries = busy.assistant.planner.agenda.between(NOW, datetime(2027, 3, 20))
    assert [text for text, entry in zip(BUSY, entries, strict=True) if not details.fits(entry)] == left
