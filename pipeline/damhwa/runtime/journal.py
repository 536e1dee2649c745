"""Finished work, kept as it finishes, so that a stopped job can go on."""

import json
from pathlib import Path
from typing import Any


def _key(line: bytes) -> str | None:
    """None for a line that is not whole."""
    try:
        return json.loads(line)[0] if line.endswith(b"\n") else None
    except ValueError:
        return None


class Journal:
    """An append-only file of JSON values by key. A line that a crash cut short is passed over."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._places: dict[str, int] = {}
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            file.seek(0)
            at = 0
            for line in file:
                if (key := _key(line)) is None:
                    file.truncate(at)
                    break
                self._places[key] = at
                at += len(line)

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def __getitem__(self, key: str) -> Any:
        with self.path.open("rb") as file:
            file.seek(self._places[key])
            return json.loads(file.readline())[1]

    def __setitem__(self, key: str, value: Any) -> None:
        with self.path.open("ab") as file:
            at = file.tell()
            file.write(json.dumps([key, value]).encode() + b"\n")
        self._places[key] = at
