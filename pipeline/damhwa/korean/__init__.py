"""The Korean language: numbers, sounds, morphemes, dates and times."""
