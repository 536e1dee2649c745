"""Which Whisper is meant, and where its converted files are."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from damhwa.runtime.downloads import REVISIONS, WHISPER_SMALL, WHISPER_TURBO, hub_file
from damhwa.runtime.errors import ModelError
from damhwa.runtime.storage import built_once, cache_folder, digest

_SHORT_NAMES = {"turbo": WHISPER_TURBO, "small": WHISPER_SMALL}
_LAYOUT = 3


def whisper_name(asked: str | None = None, trained_with: str = WHISPER_TURBO) -> str:
    """A Hugging Face model, or a folder with the publisher's files. A model folder alone can only pick a pinned one."""
    usual = trained_with if trained_with in REVISIONS else WHISPER_TURBO
    name = asked or os.environ.get("DAMHWA_WHISPER_MODEL") or usual
    return _SHORT_NAMES.get(name.lower(), name)


def public_name(name: str) -> str:
    """For a model or a corpus, which may be passed on: a folder's name, without where it is."""
    path = Path(name).expanduser()
    return path.resolve().name if path.exists() else name


def _convert(file: Callable[[str], Path], target: Path) -> None:
    from damhwa.asr.whisper.convert import convert  # its libraries are slow to import, and needed once

    convert(file, target)


def whisper_folder(asked: str | None = None, *, fetch: bool = True) -> Path:
    from safetensors import SafetensorError

    name = whisper_name(asked)
    local = Path(name).expanduser().absolute()
    weights = local / "model.safetensors"
    if not weights.is_file() and (local.exists() or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name)):
        raise ModelError(f"the Whisper model {name} is not turbo, small, or a folder with a model.safetensors")
    identity = (local, weights.stat().st_mtime_ns) if weights.is_file() else (name, REVISIONS.get(name))
    folder = cache_folder("whisper") / digest(identity, _LAYOUT)
    if not fetch and not folder.exists():
        raise ModelError("not downloaded yet")
    file = local.joinpath if weights.is_file() else partial(hub_file, name, fetch=fetch)
    try:
        return built_once(folder, partial(_convert, file))
    except (FileNotFoundError, KeyError, ValueError, SafetensorError) as error:
        raise ModelError(f"{name} is not a multilingual Whisper model as OpenAI publishes them ({error})") from error
