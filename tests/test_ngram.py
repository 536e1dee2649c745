import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from damhwa.asr.ngram import NGrams

sentences = st.lists(st.text("abcd", max_size=6), min_size=1, max_size=12)


@given(sentences, st.text("abcd", max_size=4), st.integers(2, 4))
def test_what_may_follow_a_history_sums_to_one(texts, history, order):
    model = NGrams.fit(texts, order)
    followers = [[*history, token] for token in model.tokens[3:]] + [list(history)]
    scores, owner = model.token_scores(followers)
    total = sum(np.exp(scores[owner == at][len(history)]) for at in range(len(followers)))
    assert total == pytest.approx(1, abs=0.03)  # the start and padding tokens keep a crumb


def test_repeats_of_one_source_count_for_less():
    texts = ["ab"] * 9 + ["ac"] * 9
    scores, _ = NGrams.fit(texts, 2, sources=[0] * 9 + list(range(1, 10))).token_scores(["ab", "ac"])
    assert scores[4] > scores[1] + 1


def test_stored_model_scores_alike():
    model = NGrams.fit(["내일회의", "내일약속", "모레회의"], 3)
    stored = NGrams.from_arrays(model.arrays("x"), "x")
    assert stored.token_scores(["내일회식"])[0] == pytest.approx(model.token_scores(["내일회식"])[0], abs=0.02)
