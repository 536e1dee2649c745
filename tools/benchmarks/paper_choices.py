"""What the paper leaves open, compared on a corpus's training folds alone: paper_choices.py CORPUS

CORPUS comes from `damhwa corpus decode --paper`. Each fold is scored with the other fold's weights and windows.
"""

import math
import sys
from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np

from damhwa import read_turns
from damhwa.core.context import in_context
from damhwa.corpus.domain import load_domain
from damhwa.korean.text import letters
from damhwa.recipes.training.material import FOLDS, Material, fold_of
from damhwa.recipes.training.paper_models import own_lists
from damhwa.rerank.features import FeatureExtractor
from damhwa.rerank.paper import JudgedList, PaperRanker, fit_weights, margins_behind, recognizer_of
from damhwa.slu.names import Names
from damhwa.slu.paper import PaperParser
from damhwa.slu.priors import paper_conditions

TEXT_PAIRS = 20_000
OURS, AS_A_SET = ENTITY_TERMS = ("the likeliest known type", "the set of types")


def judged(turn, context, heard, form_of, terms_of, priors):
    """By entity term: the list, and which of its hypotheses is the transcript."""
    forms = [form_of(each.text, context) for each in heard]
    terms = np.array([terms_of(form, context) for form in forms])
    is_right = np.array([form.key == turn.form.key for form in forms])
    ours = JudgedList(terms, margins_behind(heard), context.is_asked, is_right)
    conditions = paper_conditions(context)["types"]
    sets = [math.log(priors.probability("types", conditions, "+".join(sorted(form.entity_types)))) for form in forms]
    is_transcript = np.array([letters(each.text) == letters(turn.text) for each in heard])
    return {OURS: (ours, is_transcript), AS_A_SET: (replace(ours, terms=np.c_[terms[:, :2], sets]), is_transcript)}


def fold_lists(corpus, fold):
    """By SLU and recognizer."""
    material = Material.gather(load_domain(None), corpus, TEXT_PAIRS, 0).for_fold(fold, corpus)
    parser, lists = material.parser(), defaultdict(list)
    plain = PaperParser.fit(material.user_samples, parser.priors)
    extractor = FeatureExtractor(parser, material.wording(), material.kinds)
    by_paper = plain.form, parser.priors.paper_terms, parser.priors
    by_damhwa = lambda *said: parser.parse(*said).form, partial(extractor.paper_terms, names=Names()), parser.priors
    for turn, context in in_context(corpus):
        if turn.split != "test" and fold_of(turn) == fold and not turn.is_marked("unintelligible"):
            for heard in own_lists(turn):
                engine = recognizer_of(heard)
                lists["the paper's SLU", engine].append(judged(turn, context.last_system_turn(), heard, *by_paper))
                lists["Damhwa's SLU", engine].append(judged(turn, context, heard, *by_damhwa))
    return lists


def by_form(pairs):
    return PaperRanker.fit([each for each, _ in pairs])


def by_transcript(pairs):
    weights = fit_weights((each.terms, is_transcript) for each, is_transcript in pairs)
    return PaperRanker.with_best_windows(weights, [each for each, _ in pairs])


def in_whole_lists(pairs):
    return PaperRanker(by_form(pairs).weights)


def net_gain(folds, term, fit, model="model4"):
    """The forms fixed, less those broken."""
    gain = 0
    for held_out, lists in enumerate(folds):
        ranker = fit([each[term] for fold, own in enumerate(folds) if fold != held_out for each in own])
        for heard, _ in (each[term] for each in lists):
            gain += int(heard.form_is_right[ranker.choice(model, heard)]) - int(heard.form_is_right[0])
    return gain


CHOICES = {
    "as chosen": (OURS, by_form),
    "correct is the transcript": (OURS, by_transcript),
    "the set of types": (AS_A_SET, by_form),
    "whole lists": (OURS, in_whole_lists),
    "Model 2, whole lists": (OURS, in_whole_lists, "model2"),
    "the same, with the set": (AS_A_SET, in_whole_lists, "model2"),
}


def main(corpus):
    folds = [fold_lists(corpus, fold) for fold in range(FOLDS)]
    print("SLU", "recognizer", "lists", "wrong forms", "in no hypothesis", *CHOICES, sep=" | ")
    for setting in sorted(folds[0]):
        own = [fold[setting] for fold in folds]
        is_right = [each[OURS][0].form_is_right for lists in own for each in lists]
        wrong, hopeless = sum(not each[0] for each in is_right), sum(not each.any() for each in is_right)
        gains = (net_gain(own, *choice) for choice in CHOICES.values())
        print(*setting, len(is_right), wrong, hopeless, *gains, sep=" | ")


if __name__ == "__main__":
    main(read_turns(sys.argv[1]))
