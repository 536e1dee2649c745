"""Spoken language understanding: a text and its context give a semantic form."""
