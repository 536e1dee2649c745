import base64
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pytest
import soundfile

from damhwa.audio import RATE
from damhwa.audio.reading import read
from damhwa.core.turns import Entity, Hypothesis, Turn
from damhwa.inference.model import Settings
from damhwa.recipes.evaluation.charts import BOTTOM, TOP, line_chart
from damhwa.recipes.evaluation.comparison import Metrics
from damhwa.recipes.evaluation.contest import FIRST, STOCK, Trial
from damhwa.recipes.evaluation.errors import Attempt, count_errors, fewest
from damhwa.recipes.evaluation.metrics import measure
from damhwa.recipes.evaluation.mistakes import confusions, marked
from damhwa.recipes.evaluation.paper_conditions import ORACLE
from damhwa.recipes.evaluation.report import weight_tables, write_report
from damhwa.recipes.evaluation.tables import tables
from damhwa.rerank.paper import PaperRanker, Window
from damhwa.rerank.ranking import PoolWeights
from damhwa.rerank.registry import CONTEXT_FREE, DISCOURSE, MODEL4, PAPER_MODELS, RERANKERS

RIGHT = Turn(
    id="a-1",
    text="내일 회의 잡아 줘",
    voice="mina",
    speech_act="request",
    concept="timetable-add",
    entities=(Entity("date", "내일"),),
)
WRONG = Turn(
    text="매일 회의 잡아 줘", speech_act="ask-ref", concept="timetable-add", entities=(Entity("date", "매일"),)
)
SETTINGS = Settings(
    "schedule",
    {},
    [],
    "",
    {"other": PaperRanker((0.5, -0.25, 1.0), Window(3, 0.5), Window(1, 0))},
    {
        "vosk": PoolWeights({DISCOURSE: {"vosk score": 0.75, "whisper score": 0.0, "fits the state": 1.5}}, {}, {}),
        "other": PoolWeights({DISCOURSE: {"given rank": 2.0}}, {}, {}),
    },
)


def attempt(reference: Turn, result: Turn) -> Attempt:
    entities = [(entity.type, entity.text) for entity in result.entities or ()]
    errors = count_errors(reference, result)
    return Attempt(errors, result.text or "", result.speech_act, result.concept, entities, "ok", 0.9, "vosk")


def trial(first: Turn, discourse: Turn, reference: Turn = RIGHT, prompt: str = "무엇을 도와드릴까요?") -> Trial:
    systems = dict.fromkeys(RERANKERS, attempt(reference, first)) | {DISCOURSE: attempt(reference, discourse)}
    best = fewest([each.errors for each in systems.values()])
    return Trial(reference, prompt, systems | {ORACLE: Attempt(best)}, [systems[FIRST].errors, best], {})


def report(folder: Path, trials: Sequence[Trial], **more: Metrics) -> str:
    """Each trial is a dialogue of its own."""
    write_report(folder / "report.html", measure([[each] for each in trials], "vosk") | more, trials, SETTINGS)
    return (folder / "report.html").read_text("utf-8")


def words(page: str) -> str:
    return " ".join(unescape(re.sub("<[^>]*>", " ", page)).split())


@pytest.fixture
def recording(tmp_path: Path) -> Path:
    """A second of silence, then two of 440 Hz."""
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(2 * RATE) / RATE)
    soundfile.write(path := tmp_path / "private.wav", np.r_[np.zeros(RATE), tone], RATE)
    return path


def test_headline_tables_and_groups_hold_the_figures(tmp_path: Path) -> None:
    text = words(report(tmp_path, [*[trial(WRONG, RIGHT)] * 3, trial(RIGHT, WRONG)]))
    assert "lowers the semantic error rate from 75.0% to 25.0%, a relative reduction of 66.7%" in text
    assert "this may be chance" in text
    assert "3 fixed and 1 broken" in text
    assert "16.83 34.83" in text
    for group in ("mina", "request", "date"):
        assert f"{group} 4 10.7 → 3.6 75.0 → 25.0" in text
    assert "n-best oracle 75.0 → 0.0" in text


@pytest.mark.parametrize(
    ("outcomes", "sentence"),
    [
        ([(WRONG, RIGHT)] * 2, "a relative reduction of 100.0% (95% interval 100.0 to 100.0, over 2 dialogues). On"),
        ([(WRONG, WRONG), (RIGHT, WRONG)], "from 50.0% to 100.0%, a relative rise of 100.0% (95% interval 0.0 to"),
        (
            [(RIGHT, WRONG)] * 2,
            "raises the semantic error rate from 0.0% to 100.0% (2 dialogues; too few errors for an interval).",
        ),
        ([(RIGHT, RIGHT)] * 2, "leaves the semantic error rate at 0.0% (2 dialogues; too few errors"),
        ([(WRONG, WRONG)] * 2, "at 100.0%, a relative reduction of 0.0% (95% interval 0.0 to 0.0, over 2 dialogues)."),
        ([(WRONG, RIGHT)], "(1 dialogue; too few dialogues for an interval)"),
        ([(Turn(), RIGHT)], "first choice nothing heard no date"),
    ],
)
def test_each_outcome_is_put_in_words(tmp_path: Path, outcomes: list[tuple[Turn, Turn]], sentence: str) -> None:
    assert sentence in words(report(tmp_path, [trial(*outcome) for outcome in outcomes]))


def test_stock_noise_and_corpus_appear_where_they_were_measured(tmp_path: Path) -> None:
    plain, right, wrong = trial(RIGHT, RIGHT), attempt(RIGHT, RIGHT), attempt(RIGHT, WRONG)
    others = {FIRST: wrong, CONTEXT_FREE: wrong}
    noisy = {"10": others | {DISCOURSE: wrong}, "30": others | {DISCOURSE: right}}
    full = replace(plain, systems=plain.systems | {STOCK: wrong}, noisy=noisy)
    page = report(tmp_path, [full], corpus={"train mina": {"turns": 90, "unintelligible": 4, "failed": 1}})
    assert "first choice: 0.0, 100.0, 100.0; context-free: 0.0, 100.0, 100.0; discourse: 0.0, 0.0, 100.0" in page
    for part in ("100.0% for stock Vosk", "clean 30 dB 10 dB", "train mina 90 4 1"):
        assert part in words(page)


def test_context_s_share_is_given_by_kind_of_turn_and_by_noise(tmp_path: Path) -> None:
    helped, unhelped = trial(WRONG, RIGHT), trial(WRONG, WRONG)
    answer = replace(helped, kind="answer", noisy={"5": unhelped.systems})
    request = replace(unhelped, noisy={"5": helped.systems})
    text = words(report(tmp_path, [answer, answer, request]))
    for row in (
        "all clean 3 3 14.3 → 4.8 66.7 (0.0 to 100.0) 100.0 → 33.3 66.7 (0.0 to 100.0)",
        "answers clean 2 2 14.3 → 0.0 100.0 (100.0 to 100.0)",
        "new requests clean 1 1 14.3 → 14.3 0.0 100.0 → 100.0 0.0",
        "answers 5 dB 2 2 14.3 → 14.3 0.0 (0.0 to 0.0)",
    ):
        assert row in text


def test_the_paper_s_conditions_come_first(tmp_path: Path) -> None:
    models = dict.fromkeys((FIRST, *PAPER_MODELS), attempt(RIGHT, WRONG))
    models |= dict.fromkeys((MODEL4, ORACLE), attempt(RIGHT, RIGHT))
    trials = [replace(trial(RIGHT, RIGHT), paper={STOCK: models})] * 2
    assert "With stock Vosk, Model 4 lowers the semantic error rate from 100.0% to 0.0%" in words(
        report(tmp_path, trials)
    )
    rates, cuts, ours, *_ = tables(measure([trials], "vosk"))
    assert rates.title == "Table II. Error rates (%), in the paper's conditions, with stock Vosk: 2 turns in 1 dialogue"
    assert cuts.rows[3] == ["Model 4", "100.0", "100.0", "100.0", "100.0", "3.65", "8.61"]
    assert "Damhwa with engine vosk" in ours.title


def test_every_system_and_column_is_defined(tmp_path: Path) -> None:
    plain = trial(WRONG, RIGHT)
    trials = [replace(plain, systems=plain.systems | {STOCK: plain.systems[FIRST]})]
    defined = words(report(tmp_path, trials).partition('id="definitions"')[2])
    *by_system, understanding, share = tables(measure([trials], "vosk"))
    names = {name for table in (*by_system, understanding, share) for name in table.header}
    names |= {row[0] for table in by_system for row in table.rows}
    assert {name for name in names if name.partition(" in ")[0] not in defined} == set()


def test_without_tags_the_transcripts_are_compared(tmp_path: Path) -> None:
    text = words(report(tmp_path, [trial(WRONG, RIGHT, Turn(id="1", text=RIGHT.text), prompt="")] * 2))
    assert "lowers the character error rate from 14.3% to 0.0%" in text
    assert "Transcripts 2 fixed and 0 broken" in text
    for absent in ("None", "emantic error rate", "stock Vosk", "against noise", "Corpus", "by group", "confusions"):
        assert absent not in text


def test_a_reference_without_letters_gives_no_rates(tmp_path: Path) -> None:
    text = words(report(tmp_path, [trial(Turn(), Turn(), Turn(text="?"))]))
    assert "There is nothing to measure the character error rate on." in text


@pytest.mark.parametrize(
    ("text", "said", "shown"),
    [
        ("매일 회의", "내일 회의", "[매]일 회의"),
        ("3시에 만나요.", "세 시에만나요", "3시에 만나요."),
        ("오후 4시 15분", "오후 세 시 십오 분", "오후 [4]시 15분"),
        ("25분", "이십 분", "[25]분"),
        ("내일 잡아", "내일 회의 잡아 줘", "내일 []잡아[]"),
        ("네 그럼요", "네", "네 [그럼요]"),
        ("", "네", "[]"),
    ],
)
def test_only_letters_that_count_as_errors_are_marked(text: str, said: str, shown: str) -> None:
    assert "".join(f"[{part}]" if is_wrong else part for part, is_wrong in marked(text, said)) == shown


def test_confusions_are_counted_commonest_first() -> None:
    results = [replace(RIGHT, text="내일 잡아 줘"), WRONG, WRONG, replace(RIGHT, text="내일 회의 잡아줘")]
    assert {table.title: table.rows for table in confusions([trial(RIGHT, result) for result in results])} == {
        "Speech acts": [["request", "ask-ref", "2"]],
        "Words": [["내일", "매일", "2"], ["회의", "∅", "1"]],
    }


def test_weights_are_those_of_the_pools_used() -> None:
    heard = trial(RIGHT, RIGHT)
    assert {table.title: table.rows for table in weight_tables([heard], SETTINGS)} == {
        "Recognizer": [["vosk score", "+0.750"]],
        "State (discourse)": [["fits the state", "+1.500"]],
        "Model 4": [
            ["P(SA|p.SA)", "+0.500"],
            ["P(CS|p.CS)", "-0.250"],
            ["P(NE|p.SA,p.CS)", "+1.000"],
            ["after a question", "3 within 0.5"],
            ["otherwise", "1 within 0"],
        ],
    }
    given = trial(RIGHT, RIGHT, replace(RIGHT, hypotheses=(Hypothesis("내일", engine="vosk"),)))
    recognizer = weight_tables([heard, given], SETTINGS)[0]
    assert recognizer.header == ["feature", "other", "vosk"]
    assert recognizer.rows == [["vosk score", "+0.000", "+0.750"], ["given rank", "+2.000", "+0.000"]]


def test_twenty_examples_are_spread_over_the_turns(tmp_path: Path) -> None:
    page = report(tmp_path, [trial(WRONG, RIGHT, replace(RIGHT, id=f"row{at}")) for at in range(40)])
    assert re.findall(r"row(\d+)", page) == [str(at) for at in range(0, 40, 2)]
    assert "Discourse fixed 40 turns; here are 20" in page
    assert "<mark>매</mark>일 회의 잡아 줘" in page
    assert '<li class="wrong">ask-ref</li><li>timetable-add</li><li class="wrong">date: 매일</li>' in page


def test_audio_is_the_turns_own_part_and_the_same_at_each_run(tmp_path: Path, recording: Path) -> None:
    trials = [trial(WRONG, RIGHT, replace(RIGHT, audio=recording, start=1, end=2))]
    page = report(tmp_path, trials)
    (encoded,) = re.findall('src="data:audio/[a-z]+;base64,([^"]+)"', page)
    samples = read(io.BytesIO(base64.b64decode(encoded)))
    assert len(samples) / RATE == pytest.approx(1, abs=0.15)
    assert samples.std() == pytest.approx(0.5 / 2**0.5, rel=0.15)
    assert page == report(tmp_path, trials)
    assert recording.name not in page
    assert not re.search(r'<script|<link|url\(|(?:src|href)="(?!data:|#)', page)


def test_a_lost_recording_costs_only_its_player(tmp_path: Path) -> None:
    page = report(tmp_path, [trial(WRONG, RIGHT, replace(RIGHT, audio=tmp_path / "gone.wav"))])
    assert page.count("<article") == 1
    assert "<audio" not in page
    assert "gone.wav" not in page


@pytest.mark.parametrize("folder", ["/home/private/", "C:\\Users\\private\\"])
def test_names_lose_their_folders(tmp_path: Path, folder: str) -> None:
    reference = replace(RIGHT, id=f"{folder}1.wav", voice=f"command:{folder}ko.onnx")
    page = report(tmp_path, [trial(WRONG, RIGHT, reference)], corpus={f"test {reference.voice}": {"turns": 1}})
    assert "private" not in page
    assert "1.wav · command:ko.onnx" in page


def test_users_text_stays_text(tmp_path: Path, recording: Path) -> None:
    markup = '"><img src=x>{{ 7 * 7 }}'
    tags = replace(RIGHT, text=markup, speech_act=markup, concept=markup, entities=(Entity(markup, markup),))
    reference = replace(tags, id=markup, voice=markup, audio=recording)
    page = report(tmp_path, [trial(WRONG, tags, reference, markup), trial(tags, WRONG, reference, "\ud800")])
    assert "<img" not in page
    assert f"prompt {markup} reference {markup}" in words(page)


@pytest.mark.parametrize(
    ("highest", "ticks"),
    [(0.34, "0 10 20 30 40"), (0.07, "0 2 4 6 8"), (0.003, "0 0.1 0.2 0.3"), (0, "0 0.2 0.4 0.6 0.8 1")],
)
def test_the_axis_has_round_steps(highest: float, ticks: str) -> None:
    chart = line_chart("", "", ["a"], {FIRST: [highest]})
    assert chart
    assert [text for _, text in chart.y_ticks] == ticks.split()


def test_a_chart_skips_missing_values() -> None:
    chart = line_chart("", "", ["a", "b", "c"], {FIRST: [0.5, None, 0]})
    assert chart
    assert [(point.label, point.y) for point in chart.lines[FIRST]] == [("a", TOP), ("c", BOTTOM)]
    assert line_chart("", "", ["a"], {FIRST: [None]}) is None
