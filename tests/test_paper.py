"""The paper's equations, what it leaves open, and its own conditions."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from conftest import damhwa, write_rows
from damhwa import Entity, Hypothesis, Pipeline, SemanticForm, Turn
from damhwa.core.context import Context
from damhwa.inference.model import read_settings
from damhwa.recipes.training.paper_models import judged_by_damhwa
from damhwa.rerank.paper import JudgedList, PaperRanker, Window, fit_weights, margins_behind
from damhwa.rerank.registry import PAPER_MODELS
from damhwa.slu.names import Names
from damhwa.slu.priors import Priors

WHEN = SemanticForm("ask-ref", "timetable-modify-date")
ASKED = Context().after(Turn(speaker="system", text="언제로 바꿀까요?").meaning(WHEN))
OLD_MODELS = sorted(Path(__file__).with_name("models").iterdir())


def with_ranker(pipeline, name, ranker):
    settings = replace(pipeline.model.settings, paper={"other": ranker})
    conversation = replace(pipeline, model=replace(pipeline.model, settings=settings), reranker=name).conversation()
    conversation.context = ASKED
    return conversation


def test_the_priors_match_values_worked_out_by_hand():
    answer = SemanticForm("response", WHEN.concept, (Entity("date", "내일"),))
    aside = SemanticForm("request", "none", (Entity("place", "집"),))
    priors = Priors.fit([(ASKED, "user", answer)] * 3 + [(ASKED, "user", aside)] + [(Context(), "user", aside)] * 4)
    # Each estimate is (count + 8 * the more general one) / (total + 8), from 0.001 on.
    # Anywhere: (3 + 0.008) / 16 = 0.188. After the question: (3 + 1.504) / 12 = 0.37533.
    # The entity type goes on from the act to the act and concept: (3 + 3.00267) / 12 = 0.50022.
    assert np.exp(priors.paper_terms(answer, ASKED)) == pytest.approx([0.37533, 0.37533, 0.50022], abs=1e-5)
    # At the start, where it was never seen: 1.504 / 12 = 0.12533, and then 1.00267 / 12 = 0.08356.
    assert np.exp(priors.paper_terms(answer, Context())) == pytest.approx([0.12533, 0.12533, 0.08356], abs=1e-5)


def test_losing_an_entity_is_never_rewarded(pipeline):
    priors, types = pipeline.model.parser.priors, list(pipeline.model.settings.kinds)
    for before in (each.split() for each in priors.counts["types"] if " " in each):
        context = Context(previous=SemanticForm(*before))
        forms = [replace(WHEN, entities=tuple(Entity(kind, "") for kind in types[:count])) for count in range(7)]
        terms = [priors.paper_terms(form, context)[2] for form in forms]
        assert terms == sorted(terms)


def test_an_entity_found_in_garble_earns_nothing(pipeline):
    def term(*entities):
        return pipeline.model.extractor.paper_terms(replace(WHEN, entities=entities), ASKED, Names())[2]

    assert term(Entity("date", "뷁쒯")) == term() < term(Entity("date", "모레"))


@pytest.mark.parametrize(
    ("name", "weights"), [("model1", (1, 1, 0)), ("model2", (0, 0, 1)), ("model3", (1, 1, 1)), ("model4", (3, 2, 1))]
)
def test_the_models_follow_equations_3_and_4(pipeline, name, weights):
    texts, parser = ["노래 틀어 줘", "모레로 해 줘", "고마워"], pipeline.model.parser
    scores = {text: np.dot(weights, parser.priors.paper_terms(parser.parse(text, ASKED).form, ASKED)) for text in texts}
    result = with_ranker(pipeline, name, PaperRanker((3, 2, 1))).rerank(texts)
    assert result.text == "모레로 해 줘"
    assert {h.text: h.extra["ranker_score"] for h in result.hypotheses} == pytest.approx(
        {text: score - max(scores.values()) for text, score in scores.items()}, abs=0.001
    )


@pytest.mark.parametrize("name", PAPER_MODELS)
@pytest.mark.parametrize(("window", "winner"), [(Window(3, 5), 2), (Window(2, 5), 0), (Window(3, 3), 0)])
def test_every_model_keeps_to_the_window(pipeline, name, window, winner):
    heard = [Hypothesis("노래 틀어 줘", -1), Hypothesis("노래 들어 줘", -2), Hypothesis("모레로 해 줘", -5)]
    result = with_ranker(pipeline, name, PaperRanker((1, 1, 1), window, Window(1, 0))).rerank(heard)
    assert (result.text == heard[2].text) == (winner == 2)


@pytest.mark.parametrize("name", ["none", *PAPER_MODELS])
@pytest.mark.parametrize("texts", [["월요일", "일요일"], ["일요일", "월요일"]])
def test_ties_go_to_the_recognizers_order(pipeline, name, texts):
    assert with_ranker(pipeline, name, PaperRanker((1, 1, 1))).rerank(texts).text == texts[0]


@pytest.mark.parametrize(
    ("scores", "engine", "margins"),
    [
        ((90, 89.75, 80), "vosk-stock", (0, 0.25, 10)),
        ((0.9, 0.8, -9.1), None, (0, math.log(2), 10)),
        ((None, 5, 4), "vosk-stock", (0, math.log(2), math.log(3))),
    ],
)
def test_an_unknown_scale_is_no_tie(scores, engine, margins):
    assert margins_behind([Hypothesis("가", score, engine) for score in scores]) == pytest.approx(margins)


def test_model_4_weighs_the_term_that_tells_a_list_s_right_from_its_wrong():
    random, lists = np.random.default_rng(0), []
    for easy in range(200):  # the first term is high in the lists that have more right
        terms = random.normal(size=(6, 3)) + np.array([5 * (easy % 2), 0, 0])
        lists.append((terms, terms[:, 1] >= np.sort(terms[:, 1])[1 if easy % 2 else 5]))
    weights = fit_weights(lists)
    assert weights[1] > 10 * max(abs(weights[0]), abs(weights[2]))


def test_a_window_ends_where_the_terms_stop_helping():
    def judged(margin, is_answer, second_is_right):
        is_right = np.array([not second_is_right, second_is_right])
        return JudgedList(np.array([[0, 0, 0], [1, 1, 1]]), np.array([0, margin]), is_answer, is_right)

    lists = [judged(1.5, True, True), judged(3, True, False), judged(0.1, False, False)] * 9
    assert PaperRanker.with_best_windows((1, 1, 1), lists) == PaperRanker((1, 1, 1), Window(2, 2), Window(1, 0))


def test_each_recognizer_s_own_texts_train_its_models(pipeline):
    def whisper_s(text, **extra):
        return Hypothesis(text, -1, "whisper", {"mean_score": -1, **extra})

    heard = (Hypothesis("노래", 9, "vosk-stock"), whisper_s("모레"), whisper_s("내일", suggested="prompted"))
    turn = Turn(text="모레", hypotheses=heard).meaning(
        SemanticForm("response", WHEN.concept, (Entity("date", "모레"),))
    )
    found = dict(judged_by_damhwa([(turn, ASKED)], pipeline.model.extractor))
    assert (found["vosk-stock"].form_is_right.tolist(), found["whisper"].form_is_right.tolist()) == ([False], [True])


@pytest.mark.parametrize(
    ("text", "entities"),
    [("다음 주 금요일로 해 줘", [("date", "다음 주 금요일")]), ("뷁쒯으로 해 줘", [])],
)
def test_the_plain_slu_finds_only_what_its_dictionary_has(pipeline, text, entities):
    form = pipeline.model.paper_parser.form(text, ASKED)
    assert (form.speech_act, form.concept) == ("response", WHEN.concept)
    assert [(entity.type, entity.text) for entity in form.entities] == entities


def test_the_paper_knows_only_the_system_s_last_turn():
    answered = ASKED.after(Turn(text="모레").meaning(SemanticForm("response", WHEN.concept, (Entity("date", "모레"),))))
    assert answered.last_system_turn() == Context()
    again = answered.after(Turn(speaker="system", text="네?").meaning(WHEN), asks_to_repeat=True).last_system_turn()
    assert (again.previous, again.is_repeat, again.last_user) == (WHEN, False, None)


def test_evaluate_begins_with_the_paper_s_conditions(clip, tmp_path):
    answer = {
        "speech_act": "response",
        "concept": WHEN.concept,
        "entities": [{"type": "date", "text": "다음 주 금요일"}],
    }
    row = {"prompt": "언제로 바꿀까요?", "text": "다음 주 금요일로 해 줘.", **answer}
    file = write_rows(tmp_path / "t.jsonl", [row | {"audio": clip(row["text"])}])
    shown = damhwa("evaluate", file, "--paper", "--engine", "vosk", "--out", tmp_path, "--jobs", 1).stdout
    settings = ("conditions, with stock Vosk", "conditions, with Whisper with no prompt", "Damhwa with engine vosk")
    assert sorted(settings, key=shown.index) == list(settings)
    metrics = json.loads((tmp_path / "metrics.json").read_bytes())
    stock, whisper = (metrics["paper_conditions"][name]["systems"] for name in ("vosk-stock", "whisper"))
    assert stock["none"]["cer"] == metrics["systems"]["vosk-stock"]["cer"]
    assert whisper["model4"]["ser"]["value"] == 0
    assert list(metrics["context_share"]["clean"]) == ["all", "answer"]


def test_given_lists_are_scored_in_the_paper_s_conditions_too(tmp_path):
    rows = [{"text": "내일", "hypotheses": own} for own in (["내일", "매일"], ["?"], [])]
    metrics = json.loads(damhwa("evaluate", write_rows(tmp_path / "t.jsonl", rows), "--paper", "--json").stdout)
    assert metrics["paper_conditions"]["given"]["systems"]["model4"]["cer"]["value"] == 0.6667


@pytest.mark.parametrize("folder", OLD_MODELS, ids=lambda path: path.name)
def test_an_older_model_keeps_its_weights_in_the_built_in_windows(folder):
    weights, built_in = json.loads((folder / "model.json").read_bytes())["settings"]["model4"], read_settings(None)
    assert read_settings(folder).paper == {name: replace(own, weights=weights) for name, own in built_in.paper.items()}
    result = Pipeline.load(folder, reranker="model4").rerank(["안방 불 켜 줘", "안방 물 켜 줘"])
    assert (result.text, result.concept) == ("안방 불 켜 줘", "light-on")


def test_an_older_model_is_refused_the_paper_s_conditions(tmp_path):
    file = write_rows(tmp_path / "t.jsonl", [{"text": "네", "hypotheses": ["네"]}])
    assert "train it again" in damhwa("evaluate", file, "--paper", "--model", OLD_MODELS[0], status=1).stderr
