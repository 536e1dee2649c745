"""Values of dates, times and repetitions, and the tense of a sentence."""

import subprocess
import sys
from datetime import date, datetime, time, timedelta

import pytest
from dateutil.rrule import rrulestr  # type: ignore[import-untyped,unused-ignore]
from hypothesis import given, settings
from hypothesis import strategies as st

from damhwa.korean.numbers import spell_numbers
from damhwa.korean.when import Value, falls_on_next_day, is_about_past, resolve_date, resolve_time

NOW = datetime(2027, 3, 3, 10, 20)  # a Wednesday
quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def table(rows: str) -> list[tuple[str, Value]]:
    """Read rows of `span, span = value alternative`."""
    cases = []
    for row in rows.strip().splitlines():
        spans, _, readings = row.strip().partition(" = ")
        value, *alternatives = readings.split()
        cases += [(span, Value(value, tuple(alternatives))) for span in spans.split(", ")]
    return cases


DATES = table("""
    오늘 중, 금일, 수요일, 3일, 삼월 삼 일 날 = 2027-03-03
    낼, 내일쯤, 내일 목요일, 내일 3월 4일, 내일 하루 종일, 하루 뒤, 목욜 = 2027-03-04
    낼모레, 이틀 후, 금요일 날, 이번 금요일, 금요일까지, 3월 5일 (금), 이번 주 5일 = 2027-03-05
    글피, 사흘 뒤, 한 사흘쯤 뒤, 삼 일 있다가, 내일 이틀 뒤 = 2027-03-06
    그저께, 이번 주 월요일, 지난 월요일, 지난 1일, 금요일 사 일 전 = 2027-03-01
    담주 수요일, 오는 수요일, 일주일 뒤, 차주 수요일 = 2027-03-10
    다음 금요일 = 2027-03-12 2027-03-05
    3월 5일 목요일 = 2027-03-05 2027-03-04
    보름 뒤, 다담주 목요일, 2주 뒤 목요일 = 2027-03-18
    이십일 일, 이십일 일 일요일 = 2027-03-21
    한 달 반 뒤, 담달 18일 = 2027-04-18
    석 달 뒤, 유월 삼 일, 6/3, 2027.6.3., 27년 6월 3일, 2027-06-03 = 2027-06-03
    시월 십 일, 이천이십칠 년 시월 십 일경 = 2027-10-10
    십일월 일 일 = 2027-11-01
    3월 2일, 내년 3월 2일 = 2028-03-02
    2월 29일, 2월 말일, 내년 2월 마지막 날 = 2028-02-29
    1년 2개월 뒤 = 2028-05-03
    주말, 이번 주 말, 토요일하고 일요일, 금요일 아니 주말 = 2027-03-06/2027-03-07
    담주, 3월 둘째 주, 3월 2주차, 다음 주 안에 = 2027-03-08/2027-03-14
    다음 주 평일, 다음 주 중, 월~금, 다음 주 월요일부터 금요일까지 = 2027-03-08/2027-03-12
    다음 주 초, 다음 주 월요일부터 수요일 아니 화요일 = 2027-03-08/2027-03-09
    담달, 4월 달, 사월 중 = 2027-04-01/2027-04-30
    다음 달 초 = 2027-04-01/2027-04-10
    중순, 이달 중순쯤 = 2027-03-11/2027-03-20
    월말, 이번 달 말 = 2027-03-21/2027-03-31
    4월 마지막 주 = 2027-04-26/2027-05-02
    4월 셋째 주 금요일, 다음 달 세 번째 금요일 = 2027-04-16
    5월 첫째 주 토요일 = 2027-05-01 2027-05-08
    연말, 올해 말 = 2027-12-01/2027-12-31
    내년 상반기 = 2028-01-01/2028-06-30
    내후년 = 2029-01-01/2029-12-31
    올여름 = 2027-06-01/2027-08-31
    추석, 이번 추석날, 음력 8월 15일, 음력 팔월 보름, 음력 2027년 8월 15일 = 2027-09-15
    추석 연휴 = 2027-09-14/2027-09-16
    추석 전날, 한가위 하루 전 = 2027-09-14
    설날, 내년 설 = 2028-01-27
    지난 설, 올해 설날 = 2027-02-07
    스승의 날 = 2027-05-15
    성탄절 다음 날 = 2027-12-26
    내일부터 사흘 동안, 4일에서 6일 사이, 4~6일, 3월 4일부터 토요일까지, 3/4-3/6 = 2027-03-04/2027-03-06
    3월 1일부터 7일까지 = 2027-03-01/2027-03-07
    3월 29일부터 2일까지 = 2027-03-29/2027-04-02
    12월 30일부터 1월 2일 = 2027-12-30/2028-01-02
    오늘내일, 앞으로 이틀, 금요일 전 = 2027-03-03/2027-03-04
    열흘 안에 = 2027-03-03/2027-03-13
    지난 사흘간 = 2027-02-28/2027-03-02
    다음 주 월요일 아니 화요일, 내일 말고 9일, 2월 30일 아니 3월 9일 = 2027-03-09
    5월 2일 아니 3일, 오월 이 일이 아니라 삼 일, 5월 1일 아니 2일 아니 3일 = 2027-05-03
    다음 주 화요일이나 목요일 = 2027-03-09 2027-03-11
""")

REPETITIONS = table("""
    매일, 날마다, 아침마다, 하루에 한 번 = FREQ=DAILY
    격일, 이틀마다, 2일 간격으로 = FREQ=DAILY;INTERVAL=2
    매주, 일주일마다 = FREQ=WEEKLY
    매주 토요일, 토요일마다, 매주 토요일 날마다, 매주 금요일 아니 토요일 = FREQ=WEEKLY;BYDAY=SA
    매주 월수금, 월수금, 매주 월요일 수요일 금요일, 월요일과 수요일과 금요일마다 = FREQ=WEEKLY;BYDAY=MO,WE,FR
    평일마다, 평일 매일, 매주 월요일부터 금요일까지 = FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
    주말마다, 매주 주말, 매 주말 = FREQ=WEEKLY;BYDAY=SA,SU
    매 월요일 = FREQ=WEEKLY;BYDAY=MO
    격주, 이 주마다 = FREQ=WEEKLY;INTERVAL=2
    격주 일요일, 2주에 한 번 일요일, 일요일 격주로 = FREQ=WEEKLY;INTERVAL=2;BYDAY=SU
    매달 15일, 매월 십오 일마다 = FREQ=MONTHLY;BYMONTHDAY=15
    매달 1일과 21일, 매월 일 일하고 이십일 일 = FREQ=MONTHLY;BYMONTHDAY=1,21
    매달 말일, 매월 마지막 날 = FREQ=MONTHLY;BYMONTHDAY=-1
    매달 둘째 넷째 주 일요일 = FREQ=MONTHLY;BYDAY=2SU,4SU
    매달 마지막 금요일, 마지막 주 금요일마다 = FREQ=MONTHLY;BYDAY=-1FR
    세 달마다 = FREQ=MONTHLY;INTERVAL=3
    매년, 해마다 = FREQ=YEARLY
    매년 5월 8일, 어버이날마다 = FREQ=YEARLY;BYMONTH=5;BYMONTHDAY=8
    4월까지 매주 화목 = FREQ=WEEKLY;BYDAY=TU,TH;UNTIL=20270430
""")

TIMES = table("""
    오후 3시, 낮 세 시쯤, 15시, 십오 시 정각, 오후 15시, 3 p.m., 오전 3시 아니 오후 3시 = 15:00
    3시, 세 시경, 한 세 시쯤, 3:00 = 15:00 03:00
    열한 시 = 11:00 23:00
    한 시, 오전 11시 아니 1시 = 13:00 01:00
    열두 시 = 12:00 00:00
    저녁 7시 반, 저녁 일곱 시 삼십 분, 19:30, 저녁 7시 10분 아니 30분 = 19:30
    07:05, 아침 일곱 시 오 분 = 07:05
    오후 두 시 십 분 전 = 13:50
    밤 12시 5분 전, 자정 오 분 전 = 23:55
    낮 12시, 점심 열두 시, 정오쯤 = 12:00
    밤 12시, 새벽 열두 시, 영 시, 24시, 자정쯤 = 00:00
    오전 12시 = 00:00 12:00
    밤 1시, 새벽 한 시, 오후 1시 아니 오전, 밤 11시 아니 1시 = 01:00
    밤 11시 = 23:00
    오후, 오후 중 = 12:00/18:00
    점심때 = 12:00/14:00
    밤 = 21:00/23:59
    오후 늦게 = 16:00/18:00
    오후 4시 이후 = 16:00/23:59
    점심 전 = 00:00/12:00
    오후 2시부터 4시까지, 2시에서 오후 4시 사이, 오후 2~4시, 14시부터 두 시간 동안 = 14:00/16:00
    오후 2시부터 4시 아니 5시까지 = 14:00/17:00
    9시부터 6시까지 = 09:00/18:00 21:00/06:00
    밤 10시부터 2시 = 22:00/02:00
    3시 아니 4시 = 16:00 04:00
    오후 3시 아니 4시, 오후 세 시가 아니라 네 시, 오후 3시 반 말고 4시 = 16:00
    오후 3시나 4시 = 15:00 16:00
    두 시간마다 = FREQ=HOURLY;INTERVAL=2
""")


@pytest.mark.parametrize(("span", "expected"), DATES + REPETITIONS)
def test_dates_resolve_with_or_without_spaces(span: str, expected: Value) -> None:
    assert resolve_date(span, NOW) == expected
    assert resolve_date(span.replace(" ", ""), NOW) == expected


@pytest.mark.parametrize(("span", "expected"), TIMES)
def test_times_resolve_with_or_without_spaces(span: str, expected: Value) -> None:
    assert resolve_time(span, NOW) == expected
    assert resolve_time(span.replace(" ", ""), NOW) == expected


@pytest.mark.parametrize(
    ("span", "expected"),
    table("""
        금요일, 26일 = 2027-02-26
        수요일 = 2027-03-03
        주말 = 2027-02-27/2027-02-28
        성탄절 = 2026-12-25
        추석 = 2026-09-25
        31일 = 2027-01-31
        내일 = 2027-03-04
        목요일부터 토요일까지 = 2027-02-25/2027-02-27
    """),
)
def test_recurring_dates_look_back_in_the_past(span: str, expected: Value) -> None:
    assert resolve_date(span, NOW, past=True) == expected


@pytest.mark.parametrize(
    ("span", "today", "expected"),
    [
        ("한 달 뒤", date(2027, 1, 31), "2027-02-28"),
        ("31일", date(2027, 4, 1), "2027-05-31"),
        ("다음 주 월요일", date(2027, 3, 7), "2027-03-08"),
        ("주말", date(2027, 3, 7), "2027-03-06/2027-03-07"),
        ("담달 1일", date(2027, 12, 31), "2028-01-01"),
        ("음력 12월 20일", date(2027, 1, 2), "2027-01-27"),
    ],
)
def test_calendar_edges(span: str, today: date, expected: str) -> None:
    assert resolve_date(span, datetime.combine(today, time())) == Value(expected)


@pytest.mark.parametrize(
    ("span", "value", "day"),
    [
        ("20분 뒤", "10:40", "2027-03-03"),
        ("지금부터 반 시간 있다가", "10:50", "2027-03-03"),
        ("한 시간 반 후", "11:50", "2027-03-03"),
        ("열네 시간 뒤", "00:20", "2027-03-04"),
        ("11시간 전", "23:20", "2027-03-02"),
        ("10분 뒤 아니 15분 뒤", "10:35", "2027-03-03"),
        ("앞으로 두 시간", "10:20/12:20", "2027-03-03"),
    ],
)
def test_times_counted_from_now_carry_their_date(span: str, value: str, day: str) -> None:
    assert resolve_time(span, NOW) == Value(value, date=day)


@pytest.mark.parametrize(
    ("span", "sentence", "near", "readings"),
    [
        ("6시", "6시에 깨워 줘", None, "06:00"),
        ("8시", "8시에 회식 있어", None, "20:00"),
        ("1시", "1시에 점심 약속", None, "13:00"),
        ("1시", "오늘 밤에 1시쯤 알려 줘", None, "01:00"),
        ("3시", "낮잠 잘 거니까 3시에 깨워", None, "15:00"),
        ("오후 6시", "오후 6시에 깨워 줘", None, "18:00"),
        ("3시", "오전 회의를 3시로 옮겨", None, "15:00 03:00"),
        ("7시", "아침 말고 7시", None, "19:00 07:00"),
        ("7시", "퇴근하고 잘 테니 7시에 깨워", None, "19:00 07:00"),
        ("6시", "6시 알람", None, "06:00 18:00"),
        ("9시", "오늘 9시에 통화", None, "21:00 09:00"),
        ("4시", "", "15:00", "16:00"),
        ("5시", "", "07:00", "05:00"),
        ("11시", "", "12:00/18:00", "23:00"),
        ("9시", "", "21:00/23:59", "21:00"),
        ("9시", "", "15:00", "09:00 21:00"),
        ("5시", "", "09:00", "17:00 05:00"),
        ("7시", "저녁 먹게 7시로", "08:00", "19:00"),
        ("4시", "", "FREQ=HOURLY", "16:00 04:00"),
    ],
)
def test_only_context_settles_a_bare_hour(span: str, sentence: str, near: str | None, readings: str) -> None:
    value, *alternatives = readings.split()
    assert resolve_time(span, NOW, sentence=sentence, near=near) == Value(value, tuple(alternatives))


@pytest.mark.parametrize(
    ("span", "expected"),
    [("밤 12시", True), ("밤 한 시 반", True), ("자정", True), ("밤 11시", False), ("새벽 1시", False), ("뭐", False)],
)
def test_the_small_hours_of_a_night_fall_on_the_next_day(span: str, expected: bool) -> None:
    assert falls_on_next_day(span) is expected


@pytest.mark.parametrize(
    "span",
    [
        *(
            "",
            " ",
            "바나나",
            "이번",
            "다음",
            "날",
            "말",
            "그날",
            "다음 날",
            "사흘 동안",
            "3년",
            "내일 회의",
            "내일 말고",
        ),
        *("2월 30일", "13월", "0일", "삼삼 일", "2027년 2월 29일", "3월 여섯째 주", "동생 졸업식 전날", "99999년 뒤"),
        *(
            "매달 32일",
            "0일마다",
            "매주 회의",
            "매년 추석",
            "음력 2090년 1월 1일",
            "모레부터 어제까지",
            "내일하고 글피",
        ),
        *("25시", "3시 60분", "오전 15시", "두 시간", "30분", "3시 회의", "9" * 5000 + "시"),
    ],
    ids=lambda span: span[:20],
)
def test_what_is_not_understood_has_no_value(span: str) -> None:
    assert resolve_date(span, NOW) is None
    assert resolve_time(span, NOW) is None


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("금요일에 누구 만났지?", True),
        ("월요일에 무슨 일정 있었어?", True),
        ("15일에 뭐 했는지 알려 줘", True),
        ("15일에 있었던 일정 보여 줘", True),
        ("어디 갔었지 토요일에", True),
        ("지난 일정 중에 15일 거 읽어 줘", True),
        ("금요일에 회의 있어", False),
        ("금요일에 가겠습니다", False),
        ("금요일에 만나기로 했어", False),
        ("금요일 회의가 언제였지?", False),
        ("금요일에 뭐 있었더라", False),
        ("회식이 금요일로 바뀌었어", False),
        ("면접이 15일로 미뤄졌어", False),
        ("토요일에 약속 생겼어", False),
        ("어제 잡은 약속 금요일 맞아?", False),
        ("어제 전화 왔는데 금요일에 보재", False),
        ("연락 받았어 금요일에 면접이야", False),
        ("", False),
    ],
)
def test_is_about_past(sentence: str, expected: bool) -> None:
    assert is_about_past(sentence) is expected


def test_the_lunar_calendar_is_not_imported_until_needed() -> None:
    check = f"import sys; sys.path = {sys.path!r}; import damhwa.korean.when; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True).stdout
    assert "korean_lunar_calendar" not in modules


moments = st.datetimes(datetime(2000, 1, 1), datetime(2045, 1, 1))


@quick
@given(moments, st.integers(0, 364))
def test_a_month_and_day_is_the_next_such_date_in_digits_or_words(now: datetime, days_ahead: int) -> None:
    day = now.date() + timedelta(days_ahead)
    span = f"{day.month}월 {day.day}일"
    assert resolve_date(span, now) == resolve_date(spell_numbers(span), now) == Value(day.isoformat())


@quick
@given(st.integers(1, 12), st.integers(0, 59))
def test_a_bare_hour_keeps_both_readings(hour: int, minute: int) -> None:
    value = resolve_time(spell_numbers(f"{hour}시 {minute}분"), NOW)
    assert value is not None
    assert {value.value, *value.alternatives} == {f"{hour % 12 + half:02}:{minute:02}" for half in (0, 12)}


PIECES = [
    *("다음", "지난", "이번", "매", "격", "주", "달", "월", "일", "년", "요일", "금", "말", "첫째", "마지막", "마다"),
    *("0", "3", "31", "9999", "십", "이", "두", "반", "시", "분", "시간", "오후", "밤"),
    *("뒤", "전", "부터", "~", "아니"),
]


@quick
@given(st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join) | st.text(), st.datetimes(), st.booleans())
def test_any_text_gives_a_well_formed_value_or_none(span: str, now: datetime, past: bool) -> None:
    is_about_past(span)
    for value, parse in (
        (resolve_date(span, now, past=past), date.fromisoformat),
        (resolve_time(span, now, sentence=span, near=span), time.fromisoformat),
    ):
        for reading in (value.value, *value.alternatives) if value else ():
            assert rrulestr(reading) if reading.startswith("FREQ") else [parse(end) for end in reading.split("/")]
