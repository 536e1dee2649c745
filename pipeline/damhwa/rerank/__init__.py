"""Choosing among hypotheses: the paper's four models, and a learned ranker."""
