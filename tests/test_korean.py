import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from damhwa.korean.digits import write_digits
from damhwa.korean.numbers import native, read_number, sino, spell_numbers
from damhwa.korean.particles import agree
from damhwa.korean.pronunciation import pronounce, sounds, to_ipa
from damhwa.korean.text import letters, written
from damhwa.slu.utterance import Utterance

korean = st.text(
    st.one_of(
        st.characters(min_codepoint=0xAC00, max_codepoint=0xD7A3), st.sampled_from("0123456789 :,.?시월일분간째A")
    )
)


@given(st.integers(0, 10**12 - 1))
def test_sino_numbers_read_back(number):
    assert read_number(sino(number)) == number


@pytest.mark.parametrize("number", range(1, 60))
def test_native_numbers_read_back(number):
    assert read_number(native(number)) == number


@pytest.mark.parametrize("word", ["", "십십", "일일", "회의", "열열", "이삼"])
def test_other_words_are_no_numbers(word):
    assert read_number(word) is None


@given(
    st.integers(1, 12),
    st.integers(1, 31),
    st.integers(1, 12),
    st.integers(1, 59),
    st.sampled_from(["에", "까지", "으로", ""]),
)
def test_dates_and_times_come_back_as_digits(month, day, hour, minute, particle):
    text = f"{month}월 {day}일 오후 {hour}시 {minute}분{particle}"
    assert write_digits(spell_numbers(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "이 일정 지워",
        "일요일에 봐",
        "세시풍속",
        "이 일을 어쩌지",
        "일일이 확인해",
        "두 시간 뒤",
        "오일 교환",
        "이 분이 오셨어",
        "네 시계",
        "구분해 줘",
        "골프 칠 일이 있어",
        "집 팔 일이 생겼어",
        "피아노 칠 분 계세요",
        "한 시인",
        "유명한 한 시인이 말했다",
        "네 시를 읽었어",
        "한 시도 잊은 적 없어",
        "잔액을 이월해 줘",
        "이월 상품",
        "구월동에서",
        "십분 이해합니다",
    ],
)
def test_words_that_look_like_numbers_stay(text):
    assert write_digits(text) == text


@pytest.mark.parametrize(
    ("spelled", "written"),
    [
        ("칠 일에 회의", "7일에 회의"),
        ("한 시인데", "1시인데"),
        ("팔 분 뒤", "8분 뒤"),
        ("세시에", "3시에"),
        ("열 한 시 반", "11시 반"),
        ("시월 이십 육 일", "10월 26일"),
        ("십 분 뒤", "10분 뒤"),
    ],
)
def test_spacing_of_numerals_does_not_matter(spelled, written):
    assert write_digits(spelled) == written


@given(
    st.lists(st.sampled_from("일 이 삼 십 육 유 시 월 분 한 세 열 두 년 이천 에 달 요일 뒤".split() + [" "] * 6)).map(
        "".join
    )
)
def test_writing_digits_never_changes_what_is_said(text):
    assert letters(write_digits(text)) == letters(text)


def test_letters_ignore_spacing_digits_and_decomposition():
    assert letters("3시, 이틀 뒤") == letters(unicodedata.normalize("NFD", "세 시 2일뒤")) == "세시이일뒤"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("약속이", "약쏘기"),
        ("같이", "가치"),
        ("먹는", "멍는"),
        ("입력해", "임녀캐"),
        ("좋아", "조아"),
        ("어떻게", "어떠케"),
        ("신라", "실라"),
        ("없어", "업써"),
        ("할게", "할께"),
        ("회의", "회이"),
        ("많이", "마니"),
        ("꽃", "꼳"),
    ],
)
def test_sound_changes(written, said):
    assert pronounce(written) == said


def test_ipa_voices_plain_stops_between_vowels():
    assert to_ipa("가구 시간?") == "kaɡu ɕiɡan?"


@given(korean)
def test_any_text_can_be_pronounced_and_located(text):
    assert not any("가" <= symbol <= "힣" for symbol in to_ipa(text) + sounds(text))
    utterance = Utterance(text)
    assert len(utterance.places) == len(utterance.letters)


@pytest.mark.parametrize(
    ("word", "particle", "agreed"),
    [
        ("회의", "을", "를"),
        ("약속", "을", "을"),
        ("서울", "으로", "로"),
        ("3시", "이에요", "예요"),
        ("엄마", "이랑", "랑"),
        ("치과", "이", "가"),
        ("방 3", "과", "과"),
    ],
)
def test_particles_agree(word, particle, agreed):
    assert agree(word, particle) == agreed


def test_a_contraction_sounds_like_its_full_form():
    assert sounds("알아보아주어") == sounds("알아봐줘")


def test_the_written_form_keeps_digits_and_signs():
    assert written("금리가 3.5% 올라, Zoom으로 3시에.") == "금리가3.5%올라ZOOM으로3시에"
