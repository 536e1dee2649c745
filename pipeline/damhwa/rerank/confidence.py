"""What bears on whether a chosen candidate is right."""

import math

import numpy as np

from damhwa.core.turns import NO_CONCEPT
from damhwa.rerank.features import Pool
from damhwa.runtime.numerics import log_softmax
from damhwa.slu.calibration import logit


def signs(pool: Pool, scores: np.ndarray, chosen: int) -> dict[str, float]:
    """What bears on whether the candidate is right. `scores` are a learned ranker's, whoever chose."""
    shares, parse = np.exp(log_softmax(scores)), pool.parses[chosen]
    key, size = parse.form.key, pool.column("length")[chosen] + 1
    own = {
        name: pool.column(name)[chosen]
        for name in ("in both", "unknown names", "invalid values", "known names", "valid values")
    }
    nearness = {
        name: pool.column(name)[chosen] / size for name in ("near vosk", "near whisper", "near given", "korean wording")
    }
    return {
        **pool.evidence,
        **own,
        **nearness,
        "share of the form": logit(
            sum(share for share, other in zip(shares, pool.parses, strict=True) if other.form.key == key)
        ),
        "share of the text": logit(shares[chosen]),
        "slu in context": logit(parse.confidence),
        "slu alone": parse.text_score,
        "own wording": pool.column("domain wording")[chosen] / size,
        "length": math.log(size),
        "other subject": parse.form.concept == NO_CONCEPT,
    }
