"""The cache folder, and writes that are either whole or absent."""

import hashlib
import json
import logging
import os
import platform
import shutil
import tempfile
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import platformdirs
from filelock import FileLock

log = logging.getLogger(__name__)

_SEAL = ".contents.json"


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


def _contents(folder: Path) -> bytes:
    """Each file's name and checksum. A CRC is enough against damage, and reads a large model in a blink."""
    checksums = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.name.startswith("."):
            checksum = 0
            with path.open("rb") as file:
                while block := file.read(2**20):
                    checksum = zlib.crc32(block, checksum)
            checksums[path.relative_to(folder).as_posix()] = checksum
    return json.dumps(checksums).encode()


def seal(folder: Path) -> None:
    """Record what a folder holds."""
    (folder / _SEAL).write_bytes(_contents(folder))


def is_intact(folder: Path) -> bool:
    try:
        return (folder / _SEAL).read_bytes() == _contents(folder)
    except OSError:
        return False


def built_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Return `folder`, after filling it with `build` if no process has done so yet, or if it has been damaged."""
    if is_intact(folder):
        return folder
    with FileLock(folder.with_name(folder.name + ".lock")):
        if not is_intact(folder):
            if folder.exists():
                log.warning("%s is damaged or out of date, and is being made again", folder)
            with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".draft") as scratch:
                (draft := Path(scratch) / "built").mkdir()
                build(draft)
                seal(draft)
                if folder.exists():
                    folder.rename(Path(scratch) / "damaged")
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
    if platform.system() != "Windows" or str(folder).isascii():
        yield str(folder)
        return
    # A junction needs no privilege, and leaves the folder's own permissions in force.
    link = Path(os.environ["PROGRAMDATA"], f"damhwa-{uuid.uuid4().hex}")
    import_module("_winapi").CreateJunction(str(folder.absolute()), str(link))
    try:
        yield str(link)
    finally:
        link.unlink()
