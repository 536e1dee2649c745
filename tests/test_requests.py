"""All that was asked, and nothing else. It is Monday, 1 March 2027."""

from datetime import datetime, timedelta

import pytest

from conftest import Talk, calendar_text
from damhwa import Entity, Turn
from damhwa.assistant.dialogue import Dialogue

MAY = datetime(2027, 5, 1)


def event(title, start, end, *lines):
    return "\n".join([f"SUMMARY:{title}", f"DTSTART:202703{start}00", f"DTEND:202703{end}00", *lines])


@pytest.fixture
def week(talk):
    events = [
        event("조기 축구", "02T0700", "02T0800", "LOCATION:한강 둔치"),
        event("예산 검토", "02T1400", "02T1500", "ATTENDEE;CN=한지우:mailto:a@example.com"),
        event("가족 저녁", "09T1900", "09T2000"),
        event("PT", "03T1900", "03T2000"),
        event("회의", "04T1000", "04T1100"),
        event("회의", "05T1000", "05T1100"),
        event("전체 회식", "05T1830", "05T2100"),
        event("요가", "16T1900", "16T2000", "RRULE:FREQ=WEEKLY;COUNT=4"),
    ]
    talk.path.write_text(calendar_text(*events), "utf-8")
    return talk


def spans(talk, title=""):
    return [f"{each.start:%m%d %H%M}-{each.end:%H%M}" for each in talk.until(MAY) if title in each.title]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("내일 오후 2시에 면담 잡고 모레 오전 9시에 안과 예약해 줘", ["02 14:00 면담", "03 09:00 안과"]),
        ("내일 아침 5시하고 6시에 알람 맞춰 줘", ["02 05:00 알람", "02 06:00 알람"]),
        ("수요일이랑 금요일 오후 3시에 과외 넣어 줘", ["03 15:00 과외", "05 15:00 과외"]),
        ("수요일 오후 3시랑 금요일 오후 5시에 과외 넣어 줘", ["03 15:00 과외", "05 17:00 과외"]),
        ("내일 오후 3시에 서준이랑 하윤이랑 회의 잡아 줘", ["02 15:00 회의 서준, 하윤"]),
        ("내일 오후 3시에 2분기 실적 회의 잡아 줘", ["02 15:00 2분기 실적 회의"]),
        ("내일 오후 3시에 Teams 미팅 잡아 줘", ["02 15:00 Teams 미팅"]),
        ("내일 오후 3시에 할아버지 제사 넣어 줘", ["02 15:00 할아버지 제사"]),
        ("내일 오후 3시에 부평역 튼튼치과에서 스케일링 잡아 줘", ["02 15:00 스케일링 부평역 튼튼치과"]),
        ("25분 있다가 깨워 줘", ["01 09:25 알람"]),
        ("3/18 19:30 회식 잡아 줘", ["18 19:30 회식"]),
        ("내일 기차 타야 하니까 아침 6시에 깨워 줘", ["02 06:00 알람"]),
    ],
)
def test_all_that_was_asked_is_added(talk, text, entries):
    talk.add(text)
    assert talk.entries == entries


@pytest.mark.parametrize(
    ("repetition", "days"),
    [
        ("3월 20일까지 매주 화요일, 목요일", "0302 0304 0309 0311 0316 0318"),
        ("격주로 금요일마다", "0305 0319 0402 0416 0430"),
        ("4월부터 매주 수요일", "0407 0414 0421 0428"),
        ("3월 말까지 매주 수요일", "0303 0310 0317 0324 0331"),
        ("3주 동안 매주 수요일", "0303 0310 0317"),
        ("매주 수요일 총 2번", "0303 0310"),
        ("3월 9일까지 주말 빼고 매일", "0301 0302 0303 0304 0305 0308 0309"),
    ],
)
def test_a_repetition_has_its_days_start_and_end(talk, repetition, days):
    talk.add(f"{repetition} 오후 3시에 요가 넣어 줘")
    assert spans(talk) == [f"{day} 1500-1600" for day in days.split()]


@pytest.mark.parametrize(
    ("texts", "span"),
    [
        (["내일 오후 2시에 2시간짜리 세미나 잡아 줘"], "0302 1400-1600"),
        (["내일 세미나 잡아 줘", "오후 2시부터 5시까지"], "0302 1400-1700"),
        (["내일 세미나 잡아 줘", "아 맞다 오늘 점심 뭐 먹지", "오후 3시"], "0302 1500-1600"),
        (["내일 세미나 잡아 줘", "모레 오전 9시에 눈이 온대", "오후 3시"], "0302 1500-1600"),
        (["모레 상담 잡아 줘", "내일 오후 3시에 세미나 잡아 줘"], "0302 1500-1600"),
        (["내일 세미나 잡아 줘", "모레 일정 뭐 있어?", "오후 3시"], "0302 1500-1600"),
    ],
)
def test_lengths_and_asides(talk, texts, span):
    assert "까지 세미나" in talk.add(*texts)
    assert spans(talk) == [span]


def test_a_trip_lasts_its_nights_and_a_lunar_day_comes_back(talk):
    talk.add("3월 10일부터 2박 3일 부산 여행 넣어 줘", "매년 음력 3월 3일 할머니 생신 등록해 줘")
    trip, *birthdays = talk.until(datetime(2029, 1, 1))
    assert (trip.start.day, trip.length, trip.is_all_day) == (10, timedelta(3), True)
    assert [f"{each.start:%F}" for each in birthdays] == ["2027-04-09", "2028-03-28"]


def test_only_nouns_are_a_title(talk):
    assert talk("내일 오후 5시에 일정 잡아 줘", "오늘 날씨 어때?").endswith("어떤 일정인가요?")
    talk.add("신문 구독 취소")
    assert talk.entries == ["02 17:00 신문 구독 취소"]


@pytest.mark.parametrize(
    "text", ["내일 오후 3시 면접 30분 전에 알림 줘", "내일 오후 3시에 면접 잡고 30분 전에 알려 줘"]
)
def test_a_reminder_rings_ahead_of_its_event(talk, text):
    assert "오후 2시 30분" in talk.add(text)
    talk.now = datetime(2027, 3, 2, 14, 29)
    talk.assistant.ringing()
    talk.now += timedelta(minutes=1)
    assert [each.korean for each in talk.assistant.ringing()] == ["오늘 오후 3시 면접이 있어요."]


def test_a_reminder_for_an_event_that_exists_adds_no_other(week):
    week("예산 검토 10분 전에 알려 줘", "네")
    assert [each.leads for each in week.until(MAY) if "검토" in each.title] == [(timedelta(minutes=10),)]


def test_a_reminder_or_a_place_goes_and_its_event_stays(week):
    week("조기 축구 10분 전에 알려 줘", "네", "조기 축구 알림 지워 줘", "네", "조기 축구 장소 지워 줘", "네")
    assert [(each.leads, each.place) for each in week.until(MAY) if "축구" in each.title] == [((), "")]


def test_one_weekday_is_never_taken_for_its_whole_series(talk):
    talk.add("매주 월수금 아침 7시에 수영 넣어 줘")
    before = talk.path.read_bytes()
    for text in ("매주 수요일 수영만 삭제해 줘", "앞으로 금요일 수영은 8시로 바꿔 줘"):
        assert "한 요일만" in talk(text)
    assert talk.path.read_bytes() == before


def test_a_time_that_was_freed_can_be_filled(week):
    week.add("예산 검토 취소해 줘", "네", "그 시간에 산책 넣어 줘")
    assert spans(week, "산책") == ["0302 1400-1500"]


def test_what_it_cannot_do_it_says(week):
    assert "바꿀 수 없어요" in week("요가를 매일로 바꿔 줘")
    assert "그대로 두었어요" in week("예산 검토 두 시간 줄여 줘")


@pytest.mark.parametrize(
    ("texts", "span"),
    [
        (["예산 검토 5시까지로 늘려 줘"], "0302 1400-1700"),
        (["예산 검토 30분 늘려 줘"], "0302 1400-1530"),
        (["예산 검토 30분 줄여 줘"], "0302 1400-1430"),
        (["예산 검토 언제야?", "30분 당겨 줘"], "0302 1330-1430"),
        (["예산 검토 일주일 미뤄 줘"], "0309 1400-1500"),
        (["예산 검토 5시로 바꿔 줘", "6시로 해 줘"], "0302 1800-1900"),
        (["예산 검토 30분 미뤄 줘", "아니 한 시간"], "0302 1500-1600"),
    ],
)
def test_moves_by_an_amount_and_new_ends(week, texts, span):
    week(*texts, "네")
    assert spans(week, "검토") == [span]


@pytest.mark.parametrize(
    ("texts", "wanted"),
    [
        (["16일 요가 목요일로 옮겨 줘"], "0318 19, 0323 19, 0330 19, 0406 19"),
        (["요가를 목요일로 옮겨 줘"], "0318 19, 0323 19, 0330 19, 0406 19"),
        (["요가를 매주 목요일로 바꿔 줘"], "0318 19, 0325 19, 0401 19, 0408 19"),
        (["요가를 오전 8시로 옮겨 줘", "전부"], "0316 08, 0323 08, 0330 08, 0406 08"),
        (["3월 30일부터 요가를 오후 8시로 바꿔 줘"], "0316 19, 0323 19, 0330 20, 0406 20"),
        (["요가 일정은 3월까지만 하고 끝내 줘"], "0316 19, 0323 19, 0330 19"),
        (["요가 앞으로 다 지워 줘"], ""),
        (["요가 삭제해 줘", "전부 말고 이번만"], "0323 19, 0330 19, 0406 19"),
    ],
)
def test_one_occurrence_or_the_series(week, texts, wanted):
    week(*texts, "네")
    assert ", ".join(span[:7] for span in spans(week, "요가")) == wanted


@pytest.mark.parametrize(
    ("answers", "left"),
    [
        (["첫 번째 말고 두 번째"], ["0304"]),
        (["두 번째 말고"], ["0305"]),
        (["목요일 거 말고"], ["0304"]),
        (["둘 다"], []),
        (["둘 다 아니야"], ["0304", "0305"]),
        (["앞의 거", "그거 말고"], ["0304"]),
    ],
)
def test_choosing_understands_not_that_one(week, answers, left):
    week("회의 삭제해 줘", *answers, "네")
    assert [span[:4] for span in spans(week, "회의")] == left


def test_a_title_that_is_not_found_brings_up_the_day_s_entries(week):
    assert week("모레 수영 삭제해 줘") == "수영 일정은 찾지 못했어요. 모레 오후 7시 PT 말씀이세요?"
    assert week("네") == "모레 오후 7시 PT를 삭제할까요?"


def test_a_title_that_has_all_in_it_is_one_event(week):
    week("전체 회식 취소해 줘", "네")
    assert (spans(week, "회식"), len(spans(week))) == ([], 10)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("조기 축구 언제야?", "조기 축구는 내일 오전 7시예요."),
        ("가족 저녁 언제야?", "가족 저녁은 3월 9일 화요일 오후 7시예요."),
        ("PT 몇 시야?", "PT는 모레 오후 7시예요."),
        ("한지우랑 일정 있어?", "내일 오후 2시 예산 검토가 있어요."),
        ("예산 검토에 누가 와?", "예산 검토에 함께할 사람은 한지우예요."),
        ("예산 검토 몇 시에 끝나?", "예산 검토는 내일 오후 2시부터 3시까지예요."),
        ("예산 검토가 화요일이야 수요일이야?", "예산 검토는 내일 오후 2시예요."),
        ("요가랑 예산 검토 중에 뭐가 먼저야?", "예산 검토가 먼저예요."),
        ("이번 주에 회의 몇 개야?", "모두 2건이에요."),
        ("내일 언제 비어?", "내일은 오전 9시부터 오후 2시까지, 오후 3시부터 9시까지 비어 있어요."),
        ("내일 오후 2시에 미팅 잡아도 안 겹쳐?", "내일 오후 2시 예산 검토가 있어요."),
        ("이번 주에 한가한 날이 언제야?", "오늘, 3월 6일 토요일, 3월 7일 일요일이 비어 있어요."),
        ("내일 오후 4시에 미팅 잡아도 될까?", "내일 오후 4시부터 5시까지 비어 있어요."),
        ("추석이 언제야?", "추석은 9월 15일 수요일이에요."),
    ],
)
def test_questions_are_answered_and_write_nothing(week, question, answer):
    before = week.path.read_bytes()
    assert week(question).startswith(answer)
    assert week.path.read_bytes() == before


def test_a_long_list_has_a_rest(week):
    assert week("이번 주 일정 알려 줘").endswith("외 2건이 있어요.")
    assert (
        week("나머지는?")
        == "3월 5일 금요일 오전 10시 회의, 3월 5일 금요일 오후 6시 30분부터 9시까지 전체 회식이 있어요."
    )


def test_an_unreadable_event_is_named_once_and_can_be_deleted(talk):
    talk.path.write_text(calendar_text("SUMMARY:물 마시기\nDTSTART:20270101T100000\nRRULE:FREQ=SECONDLY"), "utf-8")
    assert ["물 마시기" in talk("내일 일정 알려 줘") for _ in range(2)] == [True, False]
    talk("물 마시기 일정 삭제해 줘", "네")
    assert "VEVENT" not in talk.path.read_text("utf-8")


def test_a_series_that_changes_while_its_scope_is_asked_is_left_alone(week):
    week("요가 삭제해 줘")
    week.path.write_text(changed := week.path.read_text("utf-8").replace("COUNT=4", "COUNT=5"), "utf-8")
    assert "다른 프로그램" in week("네")
    assert week.path.read_text("utf-8") == changed


def test_a_year_out_of_reach_is_declined(talk):
    far = Entity("date", "2400년", 0, 5, value="2400-01-01/2400-12-31")
    turn = Turn(text="2400년 일정", speech_act="request", concept="timetable-search", entities=(far,))
    assert "2200년까지" in Dialogue(talk.assistant.planner).answer(turn).words.korean


def test_undo_outlasts_a_conversation(week, pipeline):
    week("예산 검토 삭제해 줘", "네")
    later = Talk(pipeline, week.path, week.assistant.planner.calendar)
    later("되돌려 줘", "네")
    assert spans(week, "검토") == ["0302 1400-1500"]


def test_each_reply_is_in_english_too(week):
    reply = week.assistant.read("예산 검토 30분 미뤄 줘").reply
    assert reply.extra["english"] == (
        "Shall I change “예산 검토”, tomorrow 2 pm to “예산 검토”, tomorrow 2:30 pm to 3:30 pm?"
    )
