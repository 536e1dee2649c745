"""The cache folder, and writes that are either whole or absent."""

import hashlib
import json
import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock


def cache_folder(*parts: str) -> Path:
    folder = Path(os.environ.get("DAMHWA_CACHE") or platformdirs.user_cache_dir("damhwa")).absolute().joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def digest(*parts: object) -> str:
    """A short name for some JSON-like content."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, which takes the place of `path` only if the block ends well."""
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}.draft{path.suffix}")
    try:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", "utf-8", newline="\n")


def built_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Return `folder`, after filling it with `build` if no process has done so yet."""
    if not folder.exists():
        with FileLock(folder.with_name(folder.name + ".lock")):
            if not folder.exists():
                with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".draft") as scratch:
                    (draft := Path(scratch) / "built").mkdir()
                    build(draft)
                    draft.rename(folder)
    return folder


def link_or_copy(source: str | Path, target: str | Path) -> None:
    try:
        os.link(os.path.realpath(source), target)
    except OSError:  # another drive, or a file system without links
        shutil.copyfile(source, target)


@contextmanager
def ascii_path(folder: Path) -> Iterator[str]:
    """A name for `folder` that C libraries can open: on Windows they fail on Hangul, which user names often have."""
    if str(folder).isascii():
        yield str(folder)
    else:
        with chdir(folder):
            yield "."
