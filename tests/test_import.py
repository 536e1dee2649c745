import json
import unicodedata

import pytest
from typer.testing import CliRunner

from damhwa.cli.app import app
from damhwa.core.turns import Entity
from damhwa.formats.importing import import_turns
from damhwa.formats.turn_files import read_turns
from damhwa.runtime.errors import InputError, UsageError

COMMANDS = [
    {
        "id": "7",
        "partition": "train",
        "scenario": "calendar",
        "intent": "calendar_set",
        "utt": "모레 말고 모레 저녁에 낚시 넣어 줘",
        "annot_utt": "모레 말고 [date : 모레] [timeofday : 저녁] 에 [event_name : 낚시] 넣어 줘",
    },
    {"id": "8", "partition": "dev", "intent": "qa_maths", "utt": "구구단 외워 봐", "annot_utt": "구구단 외워 봐"},
    {"id": "9", "partition": "test", "intent": "qa_stock", "utt": "귤값 올랐니", "annot_utt": "[food : 귤]값 올랐니"},
]
YAML_MAP = """
intents:
  Calendar_Set: request timetable-add
  "*": none
slots:
  date: keep
  timeofday: time
  "*": drop
"""
CSV_MAP = """source,target
intent:Calendar_Set,request timetable-add
intents:*,none
slots:date,keep
slots:timeofday,time
slots:*,drop
"""
DIALOGUES = """{
 "b": [
  ["USER", "낚시 [언제] 가지?", "WH-question"],
  ["System", "토요일입니다", "inform"]
 ],
 "empty": [],
 "a": [
  ["user", "좋네", "ack"]
 ]
}"""


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding)
        return path

    return write


@pytest.fixture
def massive(write):
    return write("massive.jsonl", "\n".join(json.dumps(row) for row in COMMANDS))


@pytest.fixture
def kaldi(write):
    write("recipe/sound/long take.wav", "")
    write("recipe/data/train/wav.scp", "rec sound/long take.wav\n")
    write("recipe/data/train/segments", "u1 rec 0.5 2\nu2\trec 2 -1\n")
    write("recipe/data/train/utt2spk", "u1 mina\nu2 u2\n")
    return write("recipe/data/train/text", "u2 네\n\nu1 낚시 언제 가지\n").parent


def test_massive_keeps_its_tags_and_gets_offsets(massive, caplog):
    turns = import_turns(massive)
    assert [(turn.id, turn.split, turn.speech_act, turn.concept) for turn in turns] == [
        ("7", "train", None, "calendar_set"),
        ("8", "test", None, "qa_maths"),
        ("9", "test", None, "qa_stock"),
    ]
    assert turns[0].entities == (
        Entity("date", "모레", 6, 8),
        Entity("timeofday", "저녁", 9, 11),
        Entity("event_name", "낚시", 13, 15),
    )
    assert turns[1].entities == ()
    assert [turn.extra for turn in turns] == [{"scenario": "calendar"}, {"source_split": "dev"}, {}]
    assert "3 of 3 user turns lack a speech_act or a concept" in caplog.text


def test_offsets_count_composed_syllables(write):
    row = unicodedata.normalize("NFD", json.dumps({"utt": " 귤값 봐", "annot_utt": "귤[a:값] 봐"}, ensure_ascii=False))
    assert import_turns(write("m.jsonl", row))[0].entities == (Entity("a", "값", 1, 2),)


@pytest.mark.parametrize(("name", "text"), [("map.yaml", YAML_MAP), ("map.csv", CSV_MAP)])
def test_the_command_maps_tags_and_keeps_the_source_ones(massive, write, tmp_path, name, text):
    output = tmp_path / "out.jsonl"
    arguments = ["corpus", "import", str(massive), "-o", str(output), "--map", str(write(name, text))]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    first, _, last = read_turns(output)
    assert (first.speech_act, first.concept) == ("request", "timetable-add")
    assert first.entities == (Entity("date", "모레", 6, 8), Entity("time", "저녁", 9, 11))
    assert (last.speech_act, last.concept, last.entities) == (None, "none", ())
    assert last.extra == {"source_intent": "qa_stock", "source_slots": [{"type": "food", "text": "귤"}]}


def test_unmapped_tags_are_all_named(massive, write):
    with pytest.raises(InputError) as error:
        import_turns(massive, mapping_file=write("map.yaml", "intents: {calendar_set: none}\nslots: {date: date}"))
    assert str(error.value).splitlines()[:2] == [
        f"{massive}, line 2: unmapped intents: qa_maths, qa_stock",
        f"{massive}, line 1: unmapped slots: timeofday, event_name, food",
    ]


def test_speechact_dialogues(write):
    source = write("acts.json", DIALOGUES)
    assert [(t.id, t.dialogue, t.speaker, t.text, t.speech_act, t.concept) for t in import_turns(source)] == [
        ("b-1", "b", "user", "낚시 [언제] 가지?", "wh-question", None),
        ("b-2", "b", "system", "토요일입니다", "inform", None),
        ("a-1", "a", "user", "좋네", "ack", None),
    ]
    with pytest.raises(InputError, match=r"line 8 \(dialogue a, turn 1\): unmapped acts: ack"):
        import_turns(source, mapping_file=write("map.yaml", "acts: {wh-question: ask-ref, inform: response}"))


def test_kaldi_segments_speakers_and_paths_from_the_recipe(kaldi, tmp_path):
    audio = tmp_path / "recipe/sound/long take.wav"
    assert [(t.id, t.text, t.voice, t.audio, t.start, t.end) for t in import_turns(kaldi)] == [
        ("u1", "낚시 언제 가지", "mina", audio, 0.5, 2),
        ("u2", "네", None, audio, 2, None),
    ]


def test_kaldi_without_segments_reports_a_missing_recording(write, tmp_path, caplog):
    write("wav.scp", "u1 gone.wav\n")
    write("text", "u1 네\n")
    assert [(t.id, t.text, t.audio, t.start) for t in import_turns(tmp_path)] == [
        ("u1", "네", tmp_path / "gone.wav", None)
    ]
    assert f"1 of 1 user turns name a missing recording; the first is {tmp_path / 'wav.scp'}, line 1" in caplog.messages


def test_rows_with_gaps_are_reported(write, caplog):
    import_turns(source := write("sheet.csv", "sentence,file\n,a.wav\n네,b.wav\n합계,\n"))
    assert caplog.messages[:2] == [
        f"1 of 3 user turns have no text; the first is {source}, line 2",
        f"1 of 3 user turns have no audio; the first is {source}, line 4",
    ]


def test_a_kaldi_pipe_is_never_run(kaldi, tmp_path):
    (kaldi / "wav.scp").write_text(f"rec touch {tmp_path / 'ran'} | \n", "utf-8")
    with pytest.raises(InputError, match=r"wav\.scp, line 1: is a shell pipe"):
        import_turns(kaldi)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("wav.scp", "rec all.ark:12", "wav.scp, line 1: .* archives are not read"),
        ("text", "u1 a\nu1 b", "text, line 2: u1 appears twice"),
        ("text", "u3 a", "text, line 1: the utterance u3 is not in segments"),
        ("segments", "u1 other 0 1", "segments, line 1: the recording other is not in wav.scp"),
        ("segments", "u1 rec 0", "segments, line 1: should be UTTERANCE"),
        ("segments", "u1 rec 0 1\nu2 rec 3 2", "segments, line 2: end should be after start"),
    ],
)
def test_faulty_kaldi_folders(kaldi, name, text, message):
    (kaldi / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        import_turns(kaldi)


def test_a_korean_spreadsheet(write):
    audio = write("clips/a.wav", "")
    text = (
        "녹음 목록\n\n문장;의도;화행;File Name;화자;분할;비고\n낚시 가자;plan;Request;clips\\a.wav;사용자;검증;잡음\n"
    )
    (turn,) = import_turns(write("sheet.csv", text, "cp949"))
    assert (turn.text, turn.concept, turn.speech_act, turn.audio) == ("낚시 가자", "plan", "request", audio)
    assert (turn.speaker, turn.split) == ("user", "test")
    assert turn.extra == {"비고": "잡음", "source_speaker": "사용자", "source_split": "검증"}


def test_our_own_column_beats_an_alias(write):
    (turn,) = import_turns(write("sheet.csv", "sentence,text\n하나,둘\n"))
    assert (turn.text, turn.extra) == ("둘", {"sentence": "하나"})


def test_mapped_columns_and_speakers_and_a_rows_own_act(write):
    source = write("sheet.csv", "What Was Said,who,speaker,act,intent\n응,고객,mina,yes,set\n넣어 줘,고객,mina,,set\n")
    mapping = """
columns: {what was said: text, who: speaker, speaker: voice}
speakers: {고객: user}
acts: {yes: confirm}
intents: {set: request alarm-add}
"""
    turns = import_turns(source, mapping_file=write("map.yaml", mapping))
    assert [(turn.text, turn.speaker, turn.voice, turn.speech_act, turn.concept) for turn in turns] == [
        ("응", "user", "mina", "confirm", "alarm-add"),
        ("넣어 줘", "user", "mina", "request", "alarm-add"),
    ]
    assert turns[0].extra == {"source_speaker": "고객", "source_act": "yes", "source_intent": "set"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"utt": "네"}\n{"text": "네"}', "line 2: should be a JSON object with the text in utt"),
        ("a.jsonl", '{"utt": "모레 가", "annot_utt": "[date : 모레 가"}', "line 1: annot_utt should be"),
        ("a.jsonl", '{"utt": "모레 가", "annot_utt": "[date : 글피] 가"}', "line 1: annot_utt should be"),
        ("a.json", '{"a": [],\n"a": []}', "line 2: dialogue a appears twice"),
        ("a.json", '{"a": [\n["user", "네"]]}', r"line 2 \(dialogue a, turn 1\): should be"),
        ("a.json", '{"a": [[\n', "line 2: not JSON"),
        ("a.csv", "sentence,transcript\n네,예", "the columns sentence and transcript would both be text"),
        ("a.csv", "intent,words\nx,네", "none of the columns intent, words holds text or audio"),
        ("a.csv", "text,speaker\n네,mina", "line 2: unmapped speakers: mina"),
        ("a.csv", "text,split\n네,holdout", "line 2: unmapped splits: holdout"),
        ("a.csv", "text\n", "holds no turns"),
    ],
)
def test_faulty_sources(write, name, text, message):
    with pytest.raises(InputError, match=message):
        import_turns(write(name, text))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("map.yaml", "slots:\n  *: drop", "line 2: not YAML .* in quotes"),
        ("map.yaml", "slot:\n  a: b", "line 1: no section slot"),
        ("map.yaml", "slots:\n  a: b\n  A: c", "line 3: A is mapped twice"),
        ("map.yaml", "slots:\n  a: null", "line 2: a should map to one tag, keep or drop"),
        ("map.yaml", "slots:\n  a: keep.", "line 2: a should map to one tag, keep or drop"),
        ("map.yaml", "speakers:\n  a: robot", "line 2: a should map to user or system"),
        ("map.yaml", "intents: [a]", "line 1: should be lines of NAME: VALUE"),
        ("map.yaml", "", "maps nothing"),
        ("map.csv", "from,to\nalarm_set,none", "line 2: the source should be SECTION:NAME"),
    ],
)
def test_faulty_mappings(massive, write, name, text, message):
    with pytest.raises(InputError, match=message):
        import_turns(massive, mapping_file=write(name, text))


def test_an_unknown_format_can_be_named(write):
    source = write("sheet.txt", "sentence\n네\n")
    with pytest.raises(UsageError, match="give --format"):
        import_turns(source)
    assert import_turns(source, "csv")[0].text == "네"


def test_the_source_is_never_the_output(massive):
    before = massive.read_bytes()
    result = CliRunner().invoke(app, ["corpus", "import", str(massive), "-o", str(massive)])
    assert isinstance(result.exception, UsageError)
    assert massive.read_bytes() == before
