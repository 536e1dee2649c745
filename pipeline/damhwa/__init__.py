"""Offline Korean speech understanding that uses the dialogue so far to correct recognition errors."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# Each library reads its switch when it is imported, and workers inherit them.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from damhwa.core.turns import Entity, Hypothesis, Part, SemanticForm, Turn, Word
    from damhwa.formats.turn_files import read_turns, write_turns
    from damhwa.inference.conversation import Conversation
    from damhwa.inference.pipeline import Pipeline
    from damhwa.runtime.errors import DamhwaError
    from damhwa.slu.names import Names

__all__ = [
    "Conversation",
    "DamhwaError",
    "Entity",
    "Hypothesis",
    "Names",
    "Part",
    "Pipeline",
    "SemanticForm",
    "Turn",
    "Word",
    "read_turns",
    "write_turns",
]

_HOMES = {
    **dict.fromkeys(("read_turns", "write_turns"), "formats.turn_files"),
    **dict.fromkeys(("Entity", "Hypothesis", "Part", "SemanticForm", "Turn", "Word"), "core.turns"),
    "Conversation": "inference.conversation",
    "Pipeline": "inference.pipeline",
    "DamhwaError": "runtime.errors",
    "Names": "slu.names",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that `damhwa --help` loads no numerical library."""
    if name not in _HOMES:
        raise AttributeError(f"module 'damhwa' has no attribute {name!r}")
    return getattr(import_module(f"damhwa.{_HOMES[name]}"), name)
