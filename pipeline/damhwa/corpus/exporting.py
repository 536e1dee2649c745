"""Turns as a folder that another toolkit can train on."""

import re
import tempfile
import wave
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from damhwa.audio import RATE
from damhwa.audio.reading import Recording
from damhwa.core.turns import Turn, dialogues
from damhwa.formats.layouts import ExportedClip, write_audiofolder, write_kaldi, write_lhotse, write_nemo, write_pairs
from damhwa.runtime.errors import InputError, UsageError
from damhwa.runtime.progress import progress
from damhwa.runtime.storage import digest

_AUDIO_LAYOUTS = {"kaldi": write_kaldi, "lhotse": write_lhotse, "nemo": write_nemo, "audiofolder": write_audiofolder}
FORMATS = (*_AUDIO_LAYOUTS, "pairs")
_LONGEST_NAME = 48
_FULL_SCALE = 2**15


@dataclass(frozen=True)
class Exported:
    written: dict[str, int]
    """Rows by split."""
    left_out: dict[str, int]
    """Rows by what kept them out."""


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {what}" for what, count in counts.items())


class _SafeIds:
    """Names that are safe as files and as Kaldi ids, and that differ even where case is ignored."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def new(self, wanted: str, prefix: str = "") -> str:
        plain = re.sub(r"[^A-Za-z0-9_]+", "_", wanted)
        if len(plain) > _LONGEST_NAME or not wanted.isascii():
            plain = f"{plain[:_LONGEST_NAME].strip('_')}_{digest(wanted)[:8]}".lstrip("_")
        name = first = prefix + plain
        while self._uses[name.lower()]:
            self._uses[first.lower()] += 1
            name = f"{first}_{self._uses[first.lower()]}"
        self._uses[name.lower()] = 1
        return name


def _with_prompts(turns: Sequence[Turn]) -> list[Turn]:
    """Exported rows stand alone, so each takes along what the system said just before it."""
    prompted = list(turns)
    for positions in dialogues(turns):
        for before, at in pairwise(positions):
            if turns[before].speaker == "system" and turns[at].speaker == "user" and not turns[at].prompt:
                prompted[at] = replace(turns[at], prompt=turns[before].text)
    return prompted


def _obstacle(turn: Turn, layout: str) -> str | None:
    if layout == "pairs":
        if turn.speaker == "system":
            return "system rows"
        if not turn.hypotheses:
            return "without hypotheses"
        if turn.status in ("ok", "unsure", "no-speech"):
            return "results, whose text is no reference"
    elif turn.audio is None:
        return "without audio" if turn.speaker == "user" else "system rows without audio"
    return "without text" if turn.text is None else None


@contextmanager
def _new_folder(folder: Path) -> Iterator[Path]:
    """Yield a folder to fill, whose content appears in `folder` only if the block ends well."""
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir():
        raise UsageError(f"{folder}: cannot be a folder")
    if nearest == folder and (held := next(folder.iterdir(), None)):
        raise UsageError(f"{folder}: already holds {held.name}; name a new or empty folder")
    with tempfile.TemporaryDirectory(dir=nearest, prefix=".draft") as scratch:
        (draft := Path(scratch) / "export").mkdir()
        yield draft
        if nearest == folder:  # it may be a mount point or the working folder, so it is filled and not replaced
            for part in list(draft.iterdir()):
                part.rename(folder / part.name)
        else:
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(folder)


def _write_wav(path: Path, turn: Turn) -> int:
    """Returns the number of samples."""
    path.parent.mkdir(exist_ok=True)
    with path.open("xb") as file, wave.open(file, "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        try:
            for block in Recording(str(turn.audio), turn.start or 0, turn.end):
                pcm = np.clip(np.rint(block * _FULL_SCALE), -_FULL_SCALE, _FULL_SCALE - 1).astype(np.int16)
                sound.writeframes(pcm.tobytes())
        except InputError as error:
            raise InputError(f"row {turn.id}: {turn.audio}: {error}") from None
        if not sound.getnframes():
            raise InputError(f"row {turn.id}: {turn.audio}: holds no sound")
        return sound.getnframes()


def _write_audio(splits: dict[str, list[Turn]], layout: str, draft: Path, folder: Path) -> None:
    names = _SafeIds()
    voices = dict.fromkeys(turn.voice for turns in splits.values() for turn in turns if turn.voice)
    speakers = {voice: names.new(voice) for voice in voices}
    with progress("Exporting", sum(map(len, splits.values()))) as bar:
        for split, turns in splits.items():
            clips = []
            for turn in turns:
                # Kaldi needs utterances to sort as their speakers do: the hyphen sorts before all that a name may
                # hold. An utterance whose speaker is unknown is its own speaker.
                speaker = speakers[turn.voice] if turn.voice else None
                name = names.new(turn.id, f"{speaker}-" if speaker else "utt_")
                wav = Path(split, "wav", f"{name}.wav")
                samples = _write_wav(draft / wav, turn)
                clips.append(ExportedClip(turn, name, speaker or name, folder / wav, samples, RATE))
                bar.advance(1)
            _AUDIO_LAYOUTS[layout](draft / split, clips)


def export_turns(turns: Sequence[Turn], layout: str, folder: Path) -> Exported:
    """Fill a new or empty folder with one subfolder a split, in one of FORMATS."""
    if layout not in FORMATS:
        raise UsageError(f"there is no format {layout!r}; choose one of {', '.join(FORMATS)}")
    by_split: dict[str, list[Turn]] = {}
    left_out: Counter[str] = Counter()
    for turn in _with_prompts(turns):
        if turn.spoken and not turn.text:
            turn = replace(turn, text=turn.spoken)
        if obstacle := _obstacle(turn, layout):
            left_out[obstacle] += 1
        else:
            by_split.setdefault(turn.split or "train", []).append(turn)
    if not by_split:
        raise InputError(f"no row can be exported as {layout}: {counted(left_out)}")
    split_names = _SafeIds()
    splits = {split_names.new(split): rows for split, rows in by_split.items()}
    folder = folder.resolve()
    with _new_folder(folder) as draft:
        for split in splits:
            (draft / split).mkdir()
        if layout == "pairs":
            for split, rows in splits.items():
                write_pairs(draft / split, rows)
        else:
            _write_audio(splits, layout, draft, folder)
    return Exported({split: len(rows) for split, rows in splits.items()}, dict(left_out))
