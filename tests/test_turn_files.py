import unicodedata
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from damhwa import Entity, Hypothesis, Names, Turn, read_turns, write_turns
from damhwa.runtime.errors import InputError
from damhwa.runtime.journal import Journal
from damhwa.runtime.packed import Packed

CLEAN = "id,speaker,text,now\n1,user,내일 회의,2027-03-02T15:30\n"
TURN = Turn(id="1", text="내일 회의", now=datetime(2027, 3, 2, 15, 30))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN, "cp949"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (CLEAN.replace(",", ";"), "utf-8"),
        (CLEAN.replace(",", "\t"), "utf-8"),
        ("녹음 목록,,,\n\n" + CLEAN + ",,,\n\n", "utf-8"),
        (CLEAN.replace("speaker,text", "Speaker, TEXT ").replace("user", "User"), "utf-8"),
        (unicodedata.normalize("NFD", CLEAN), "utf-8"),
        (CLEAN.replace("2027-03-02T15:30", "2027. 3. 2. 오후 3:30"), "utf-8"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, text, encoding):
    (path := tmp_path / "turns.CSV").write_bytes(text.encode(encoding))
    assert read_turns(path) == [TURN]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", CLEAN.replace("2027-03-02T15:30", "03/02/2027"), "line 2: now should be a time with the year first"),
        ("a.csv", "id,text\n1,가,나\n", "line 2: more cells than columns"),
        ("a.csv", "text,Text\n가,나\n", "appears twice"),
        ("a.jsonl", '{"text": "네"}\n{"text": \n', "line 2: not one JSON object"),
        ("a.jsonl", '{"speaker": "robot"}', "speaker should be 'user' or 'system'"),
        ("a.jsonl", '{"hypotheses": [{"score": 1}]}', r"hypotheses\[0\].text is missing"),
        ("a.jsonl", '{"text": true}', "text should be a valid string"),
        ("a.jsonl", '{"start": "1,234"}', "start should be a valid number"),
        ("a.jsonl", '{"confidence": NaN}', "confidence should be a finite number"),
        ("a.jsonl", "[1]", "should be a JSON object"),
        ("a.jsonl", '{"start": 3, "end": 2}', "end should be after start"),
        ("a.jsonl", "\n", "holds no turns"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, text, cause):
    (path := tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        read_turns(path)


words = st.text(st.sampled_from("네 가,;\"'=+-@\n\t1"), min_size=1).map(str.strip).filter(bool)


@given(words, words, st.sampled_from([".csv", ".jsonl"]))
def test_turns_survive_writing(tmp_path_factory, text, note, suffix):
    folder = tmp_path_factory.mktemp("turns")
    turn = Turn(
        "7",
        text=text,
        audio=folder / "소리.wav",
        entities=(Entity("date", text),),
        hypotheses=(Hypothesis(text, -1.5),),
        extra={"note": note},
    )
    write_turns(folder / f"t{suffix}", [turn])
    assert read_turns(folder / f"t{suffix}") == [turn]


def test_a_spreadsheet_gets_no_formula(tmp_path):
    write_turns(tmp_path / "t.csv", [Turn("1", text="=1+1")])
    assert "'=1+1" in (tmp_path / "t.csv").read_text("utf-8")


def test_subtitles(tmp_path):
    turns = [Turn(text="<b>네</b>", start=3661.5, end=3662.25), Turn(text="", start=0, end=1)]
    write_turns(tmp_path / "t.srt", turns)
    write_turns(tmp_path / "t.vtt", turns)
    assert (tmp_path / "t.srt").read_text("utf-8") == "1\n01:01:01,500 --> 01:01:02,250\n〈b〉네〈/b〉\n\n"
    assert (tmp_path / "t.vtt").read_text(
        "utf-8"
    ) == "WEBVTT\n\n01:01:01.500 --> 01:01:02.250\n&lt;b&gt;네&lt;/b&gt;\n\n"


def test_a_failed_write_keeps_the_old_file(tmp_path):
    def failing():
        yield TURN
        raise OSError("disk full")

    (path := tmp_path / "t.jsonl").write_text("old")
    with pytest.raises(OSError, match="disk full"):
        write_turns(path, failing())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_journal_drops_only_its_torn_line(tmp_path):
    Journal(path := tmp_path / "j")["a"] = [1]
    path.write_bytes(path.read_bytes() + b'["b", [')
    Journal(path)["c"] = 3
    journal = Journal(path)
    assert (journal["a"], "b" in journal, journal["c"]) == ([1], False, 3)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("n.txt", "# 내 사람들\n표은솔\n\nplace: 솔샘역\n"),
        ("n.csv", "이름;종류\r\n표은솔;사람\r\n솔샘역;장소\r\n"),
        ("n.csv", "표은솔,사람\n솔샘역,장소\n"),
        ("n.csv", '"표은솔";"사람";\n"솔샘역";"장소";\n'),
        ("n.csv", "사람,표은솔,친구\n장소,솔샘역,집 앞\n"),
        ("n.csv", "솔샘역,place\n표은솔\n"),
        ("n.csv", "Person,Place\n표은솔,솔샘역\n"),
        ("n.csv", "First Name,Last Name,Location\n은솔,표,솔샘역\n"),
    ],
)
def test_names_files(tmp_path, name, text):
    (path := tmp_path / name).write_bytes(text.encode("cp949"))
    assert Names.read(path).words == {"person": ["은솔", "표은솔"], "place": ["솔샘역"]}


PIECES = [
    *'{}[]",:;\t\n 1-=네',
    *"text id null hypotheses entities now start name type N: FN: END:VCARD\n".split(" "),
    "BEGIN:VCARD\n",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.sampled_from([".csv", ".jsonl", ".txt"]),
    st.sampled_from([read_turns, Names.read]),
)
def test_any_text_is_read_or_refused_with_a_message(tmp_path_factory, text, suffix, read):
    (path := tmp_path_factory.getbasetemp() / f"any{suffix}").write_text(text, "utf-8")
    try:
        assert read(path)
    except InputError as error:
        assert str(error).startswith(str(path))


def test_vcards_from_phones(tmp_path):
    (path := tmp_path / "c.vcf").write_text(
        "BEGIN:VCARD \n  \nVERSION:3.0\nN:박;서준;;;\nFN:서준 박\nEND:VCARD\n"
        "BEGIN:VCARD\nVERSION:2.1\nFN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=EC=9D=B4=\n=EB=AA=A8\nEND:VCARD\n",
        "utf-8",
    )
    assert Names.read(path).words == {"person": ["박서준", "서준", "이모"]}


def test_plain_tsv_keeps_its_quotes(tmp_path):
    (path := tmp_path / "t.tsv").write_text('id\ttext\n1\t"가자"라고 했다\n2\t네\n', "utf-8")
    assert [turn.text for turn in read_turns(path)] == ['"가자"라고 했다', "네"]


@given(st.lists(st.integers(), max_size=20), st.integers(1, 7))
def test_a_packed_list_is_the_same_list(items, block_size):
    packed = Packed(iter(items), block_size)
    assert list(packed) == items == [packed[at] for at in range(-len(items), 0)]
    assert len(packed) == len(items)
