"""Offline Korean speech understanding that uses the dialogue so far to correct recognition errors."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# Each library reads its switch when it is imported, and workers inherit them.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from damhwa.conversation import Conversation
    from damhwa.corpus.turn_files import read_turns, write_turns
    from damhwa.dialogue import Entity, Hypothesis, SemanticForm, Turn
    from damhwa.errors import DamhwaError
    from damhwa.names import Names
    from damhwa.pipeline import Pipeline

__all__ = [
    "Conversation",
    "DamhwaError",
    "Entity",
    "Hypothesis",
    "Names",
    "Pipeline",
    "SemanticForm",
    "Turn",
    "read_turns",
    "write_turns",
]

_HOMES = {
    **dict.fromkeys(("read_turns", "write_turns"), "corpus.turn_files"),
    **dict.fromkeys(("Entity", "Hypothesis", "SemanticForm", "Turn"), "dialogue"),
    "Conversation": "conversation",
    "Pipeline": "pipeline",
    "DamhwaError": "errors",
    "Names": "names",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that `damhwa --help` loads no numerical library."""
    if name not in _HOMES:
        raise AttributeError(f"module 'damhwa' has no attribute {name!r}")
    return getattr(import_module(f"damhwa.{_HOMES[name]}"), name)
