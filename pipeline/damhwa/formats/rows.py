"""Turns as the plain rows of a turn file."""

import os
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any

from damhwa.core.turns import Entity, Hypothesis, Part, Turn, Word

Row = dict[str, Any]
_NEVER_WRITTEN = ("extra", "origin", "pieces")


def _row(item: Turn | Entity | Hypothesis | Part | Word, folder: Path | None) -> Row:
    values = {field.name: getattr(item, field.name) for field in fields(item) if field.name not in _NEVER_WRITTEN}
    values["alternatives"] = values.get("alternatives") or None
    row = {name: _plain(value, folder) for name, value in values.items() if value is not None}
    return row | {name: value for name, value in item.extra.items() if name not in row}


def _plain(value: Any, folder: Path | None) -> Any:
    match value:
        case Entity() | Hypothesis() | Part() | Word():
            return _row(value, folder)
        case tuple():
            return [_plain(item, folder) for item in value]
        case Path():
            path = Path(os.path.abspath(value))
            return (path.relative_to(folder) if folder and path.is_relative_to(folder) else path).as_posix()
        case datetime():
            return value.isoformat()
    return value


def to_row(turn: Turn, folder: Path | None = None) -> Row:
    """Audio below `folder` gets a relative path, so that the folder can be moved."""
    return _row(turn, folder and Path(os.path.abspath(folder)))
