"""Vosk: its decoder and acoustic model, with the stock graph or one compiled from a domain."""
