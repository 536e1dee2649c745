"""Domains, and the dialogues that are generated, spoken and exported from them."""
