"""One split's manifests, as other toolkits read them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from damhwa.core.turns import Turn
from damhwa.formats.rows import Row, to_row

_TAGS = ("dialogue", "spoken", "prompt", "speech_act", "concept", "entities", "parts")


@dataclass(frozen=True)
class ExportedClip:
    turn: Turn
    name: str
    speaker: str
    path: Path
    """Where the WAV will be once the export is complete."""
    samples: int
    rate: int

    @property
    def seconds(self) -> float:
        return self.samples / self.rate

    @property
    def tags(self) -> Row:
        row = to_row(self.turn)
        return {"turn_id": self.turn.id, "role": self.turn.speaker} | {name: row[name] for name in _TAGS if name in row}


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in lines)


def _write_rows(path: Path, rows: Iterable[Row]) -> None:
    _write_lines(path, (json.dumps(row, ensure_ascii=False) for row in rows))


def write_kaldi(folder: Path, clips: Sequence[ExportedClip]) -> None:
    utterances: dict[str, list[str]] = {}
    for clip in clips:
        utterances.setdefault(clip.speaker, []).append(clip.name)
    durations = [f"{clip.name} {clip.seconds}" for clip in clips]
    tables = {
        "wav.scp": [f"{clip.name} {clip.path}" for clip in clips],
        "text": [" ".join([clip.name, *(clip.turn.text or "").split()]) for clip in clips],
        "utt2spk": [f"{clip.name} {clip.speaker}" for clip in clips],
        "spk2utt": [" ".join([speaker, *sorted(names)]) for speaker, names in utterances.items()],
        "utt2dur": durations,
        "reco2dur": durations,
    }
    for name, lines in tables.items():
        _write_lines(folder / name, sorted(lines))


def write_lhotse(folder: Path, clips: Sequence[ExportedClip]) -> None:
    recordings = (
        {
            "id": clip.name,
            "sources": [{"type": "file", "channels": [0], "source": str(clip.path)}],
            "sampling_rate": clip.rate,
            "num_samples": clip.samples,
            "duration": clip.seconds,
            "channel_ids": [0],
        }
        for clip in clips
    )
    supervisions = (
        {
            "id": clip.name,
            "recording_id": clip.name,
            "start": 0.0,
            "duration": clip.seconds,
            "channel": 0,
            "text": clip.turn.text,
            "language": "Korean",
            "speaker": clip.speaker,
            "custom": clip.tags,
        }
        for clip in clips
    )
    _write_rows(folder / "recordings.jsonl", recordings)
    _write_rows(folder / "supervisions.jsonl", supervisions)


def write_nemo(folder: Path, clips: Sequence[ExportedClip]) -> None:
    rows = (
        {"audio_filepath": str(clip.path), "duration": clip.seconds, "text": clip.turn.text, "speaker": clip.speaker}
        | clip.tags
        for clip in clips
    )
    _write_rows(folder / "manifest.json", rows)


def write_audiofolder(folder: Path, clips: Sequence[ExportedClip]) -> None:
    # The loader infers types from each split and refuses splits that differ, so every column is always text.
    rows = (
        {"file_name": f"{clip.path.parent.name}/{clip.path.name}", "text": clip.turn.text, "speaker": clip.speaker}
        | dict.fromkeys(("turn_id", "role", *_TAGS), "")
        | clip.tags
        | {"entities": json.dumps(clip.tags.get("entities", []), ensure_ascii=False)}
        for clip in clips
    )
    _write_rows(folder / "metadata.jsonl", rows)


def write_pairs(folder: Path, turns: Sequence[Turn]) -> None:
    rows = (
        {
            "id": turn.id,
            "prompt": turn.prompt or "",
            "hypotheses": [hypothesis.text for hypothesis in turn.hypotheses or ()],
            "scores": [hypothesis.score for hypothesis in turn.hypotheses or ()],
            "engines": [hypothesis.engine or turn.engine or "" for hypothesis in turn.hypotheses or ()],
            "reference": turn.text,
        }
        for turn in turns
    )
    _write_rows(folder / "pairs.jsonl", rows)
