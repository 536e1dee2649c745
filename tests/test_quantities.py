from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from damhwa import Entity
from damhwa.korean.numbers import native, sino
from damhwa.korean.quantities import resolve_digits, resolve_duration, resolve_money, resolve_number
from damhwa.korean.text import letters
from damhwa.korean.when import Value
from damhwa.slu.edges import Edges
from damhwa.slu.entities import Dictionary

RESOLVERS = (resolve_number, resolve_money, resolve_duration, resolve_digits)


@pytest.mark.parametrize(
    ("span", "value", "unit"),
    [
        ("열두 줄", "12", "줄"),
        ("반 마리", "0.5", "마리"),
        ("한 마리 반", "1.5", "마리"),
        ("이 인분", "2", "인분"),
        ("세 세트", "3", "세트"),
        ("백스물세 개", "123", "개"),
        ("일흔두 살", "72", "살"),
        ("일 점 오 킬로", "1.5", "킬로"),
        ("1,200개", "1200", "개"),
        ("열 명 정도", "10", "명"),
        ("둘", "2", None),
    ],
)
def test_numbers(span, value, unit):
    assert resolve_number(span) == Value(value, unit=unit)


@pytest.mark.parametrize(
    ("resolve", "span", "value"),
    [
        (resolve_money, "삼만 이천오백 원", "32500"),
        (resolve_money, "3만 2500원", "32500"),
        (resolve_money, "1억 2천만 원", "120000000"),
        (resolve_money, "1억 2천", "120000000"),
        (resolve_money, "2.5만 원어치", "25000"),
        (resolve_duration, "한 시간 반", "PT1H30M"),
        (resolve_duration, "90분", "PT1H30M"),
        (resolve_duration, "반 시간", "PT30M"),
        (resolve_duration, "2박 3일", "P3D"),
        (resolve_duration, "이십일 일", "P21D"),
        (resolve_duration, "일주일간", "P1W"),
        (resolve_duration, "1년 반", "P1Y6M"),
        (resolve_digits, "공일공에 이삼사오 육칠팔구", "01023456789"),
        (resolve_digits, "(02) 123-4567", "021234567"),
    ],
)
def test_money_durations_and_digits(resolve, span, value):
    assert resolve(span) == Value(value)


@pytest.mark.parametrize(
    "span", ["두세 명", "열 명 이상", "삼천삼천 원", "두어 시간", "", "김밥", "일" * 500, "1" * 59 + "ㅋ"]
)
def test_what_is_vague_or_no_number_has_no_amount(span):
    assert [resolve(span) for resolve in RESOLVERS[:3]] == [None] * 3


@given(st.integers(1, 10**11))
def test_money_reads_back_however_it_is_written(amount):
    mixed = f"{amount // 10_000}만 {amount % 10_000}원" if 10_000 <= amount < 10**8 else f"{amount}원"
    assert {resolve_money(text).value for text in (f"{sino(amount)} 원", f"{amount:,}원", mixed)} == {str(amount)}


@given(st.integers(1, 59), st.sampled_from(["줄", "개", "사람", "잔", "세트"]))
def test_counts_read_back(count, unit):
    assert resolve_number(f"{native(count)} {unit}") == resolve_number(f"{count}{unit}") == Value(str(count), unit=unit)


@given(st.integers(1, 23), st.integers(1, 59))
def test_durations_read_back(hours, minutes):
    total = timedelta(hours=hours, minutes=minutes) // timedelta(minutes=1)
    spans = (f"{native(hours)} 시간 {sino(minutes)} 분", f"{total}분")
    assert {resolve_duration(span).value for span in spans} == {f"PT{hours}H{minutes}M"}


@given(st.text("0123456789", min_size=1, max_size=16))
def test_digits_read_back(digits):
    assert resolve_digits(" ".join("공일이삼사오육칠팔구"[int(digit)] for digit in digits)).value == digits


@given(st.text("0159,. 영일이십백천만억한두열반점박시간분주년달원줄", max_size=16))
def test_no_span_raises(span):
    assert all(value is None or value.value for value in (resolve(span) for resolve in RESOLVERS))


@pytest.mark.parametrize(
    ("text", "tagged", "mended"),
    [
        ("김밥 열두 줄 주세요", [("menu", "김밥 열")], [("menu", "김밥"), ("count", "열두 줄")]),
        ("조기 스무 두름이요", [("menu", "조기"), ("count", "두름")], [("menu", "조기"), ("count", "스무 두름")]),
        ("두 마리 치킨 주세요", [("menu", "두 마리 치킨")], [("menu", "두 마리 치킨")]),
        ("BBQ2 세트로", [("menu", "Q")], [("menu", "BBQ2")]),
        ("삼만 이천 원이요", [("price", "이천 원")], [("price", "삼만 이천 원")]),
        ("010-2345-6789 2개요", [("phone", "6789"), ("count", "2개")], [("phone", "010-2345-6789"), ("count", "2개")]),
        (
            "한 줄 반 마리 구이",
            [("count", "한 줄"), ("menu", "반 마리 구이")],
            [("count", "한 줄"), ("menu", "반 마리 구이")],
        ),
        ("010-2345-6789요", [("phone", "2345")], [("phone", "010-2345-6789")]),
    ],
)
def test_no_entity_cuts_through_a_number(text, tagged, mended):
    kinds = {"menu": "name", "count": "number", "price": "money", "phone": "digits"}
    known = Dictionary({"menu": [letters("두 마리 치킨")], "count": ["한줄", "세두름", "두마리"]})
    entities = [Entity(kind, words, text.index(words), text.index(words) + len(words)) for kind, words in tagged]
    assert [(entity.type, entity.text) for entity in Edges(kinds, known).mended(entities, text)] == mended
