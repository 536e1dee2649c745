"""Domains, generated dialogues, turn files and corpus runs."""
