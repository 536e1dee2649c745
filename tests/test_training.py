"""What a model learns: its priors, its rankers, its confidence and its encoder."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from damhwa import Hypothesis, Pipeline
from damhwa.corpus.domain import load_domain
from damhwa.corpus.generation import generate
from damhwa.inference.model import read_settings
from damhwa.korean.negation import FORBIDDING, with_ending
from damhwa.recipes.training.encoding import EncoderPlan
from damhwa.recipes.training.fitting import Training
from damhwa.recipes.training.material import Material
from damhwa.runtime.workers import Workers
from damhwa.slu.calibration import chance, fit_chance
from damhwa.slu.encoder.running import TextEncoder


def test_a_fitted_chance_is_the_share_that_was_right():
    dice = random.Random(0)
    signs = [{"sign": dice.uniform(-3, 3)} for _ in range(4000)]
    weights = fit_chance(signs, [dice.random() < 1 / (1 + math.exp(-each["sign"])) for each in signs])
    assert [chance(weights, {"sign": sign}) for sign in (-2, 0, 2)] == pytest.approx([0.12, 0.5, 0.88], abs=0.03)


@pytest.mark.parametrize(
    ("text", "forbidden"),
    [
        ("창가 자리로 예약해 주세요", "창가 자리로 예약하지 마"),
        ("문 좀 열어 줄래?", "문 좀 열지 마"),
        ("노래 들어 봐", "노래 듣지 마"),
        ("예약 부탁해요", None),
        ("비 오니까 창문 닫아", None),
    ],
)
def test_a_request_becomes_its_prohibition(text, forbidden):
    assert with_ending(text, FORBIDDING[0]) == forbidden


def with_lists(turn, dice):
    """As a recognizer that scores a slip above the right words a third of the time."""
    at = dice.randrange(len(turn.text))
    texts = [turn.text, turn.text[:at] + dice.choice("뷁쒯퉯") + turn.text[at + 1 :]]
    scores = (-2.0, -1.0) if dice.random() < 1 / 3 else (-1.0, -2.0)
    heard = [Hypothesis(text, score, "vosk", {"mean_score": 70.0}) for text, score in zip(texts, scores, strict=True)]
    return replace(turn, hypotheses=tuple(sorted(heard, key=lambda each: -each.score)))


def test_the_rankers_and_the_confidence_are_learned_from_lists(tmp_path, monkeypatch):
    monkeypatch.setattr("damhwa.recipes.training.encoding._FEWEST_HELD_OUT", 40)
    domain, dice = load_domain("restaurant"), random.Random(0)
    turns = [with_lists(turn, dice) if turn.speaker == "user" else turn for turn in generate(domain, 260, 120)]
    Training(domain, turns, 2000, encoder=EncoderPlan("none")).run(tmp_path, Workers(1))
    learned, built_in = read_settings(tmp_path), read_settings(None)
    assert learned.pools["vosk"] != built_in.pools["vosk"]
    assert learned.pools["whisper"] == built_in.pools["whisper"]
    assert learned.paper["vosk"] != built_in.paper["vosk"]
    assert learned.paper["whisper"] == built_in.paper["whisper"]
    assert set(learned.form_chances) == {"svm"}

    pipeline, test = Pipeline.load(tmp_path), [turn for turn in turns if turn.split == "test" and turn.hypotheses]
    results = [pipeline.rerank(turn.hypotheses) for turn in test]
    first_right = sum(turn.hypotheses[0].text == turn.text for turn in test)
    assert sum(result.text == turn.text for turn, result in zip(test, results, strict=True)) > first_right + 15
    is_right = np.array([result.form.key == turn.form.key for turn, result in zip(test, results, strict=True)])
    confidence = np.array([result.confidence for result in results])
    assert confidence[is_right].mean() > confidence[~is_right].mean() + 0.15


def test_fine_tuning_teaches_the_int8_graph_tags_and_entities():
    pytest.importorskip("torch")
    material = replace(Material.gather(load_domain("example"), [], 600, 0, everything=True), general=[])
    encoder = TextEncoder(heads := EncoderPlan("tuned", 40).heads(material))
    encoded = encoder.encode("안방 불 꺼 줘")
    concepts = heads.log_chances(encoded.states, [])["concept"]
    assert max(concepts, key=concepts.get) == "light-off"
    tags = heads.letter_log_chances(encoded.states, encoded.tokens, []).argmax(axis=1)
    assert [heads.labels[tag] for tag in tags] == ["Broom", "Iroom", "O", "O", "O"]
