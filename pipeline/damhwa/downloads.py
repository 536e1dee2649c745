"""Publishers' models: fetched on first use, and never asked for again."""

import logging
import os
from pathlib import Path

from damhwa.errors import ModelError
from damhwa.storage import built_once, cache_folder

log = logging.getLogger(__name__)

VOSK_NAME = "vosk-model-small-ko-0.22"
VOSK_URL = f"https://alphacephei.com/vosk/models/{VOSK_NAME}.zip"
_VOSK_FILES = ("am/final.mdl", "conf/mfcc.conf", "graph/Gr.fst", "graph/HCLr.fst", "graph/disambig_tid.int")


def download(url: str, folder: Path, sha256: str | None = None) -> Path:
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    log.info("Downloading %s", url)
    try:
        downloader = pooch.HTTPDownloader(progressbar=True, timeout=(10, 120))
        return Path(pooch.retrieve(url, sha256, url.rpartition("/")[2], folder, downloader=downloader))
    except (requests.RequestException, ValueError) as error:
        raise ModelError(f"cannot download {url} ({type(error).__name__})") from error


def hub_file(repository: str, name: str, *, fetch: bool = True) -> Path:
    """A file from Hugging Face. One that is already here costs no request."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, name), str):
        return Path(cached)
    if not fetch:
        raise ModelError("not downloaded yet")
    log.info("Downloading %s from %s", name, repository)
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # the client lets its HTTP library's own errors through
        raise ModelError(
            f"cannot download {name} of {repository} from Hugging Face ({type(error).__name__})"
        ) from error


def _unpack_vosk(folder: Path) -> None:
    import zipfile

    try:
        archive = download(VOSK_URL, folder)
        with zipfile.ZipFile(archive) as members:
            members.extractall(folder)
        archive.unlink()
        _check_vosk(folder / VOSK_NAME)
    except (ModelError, zipfile.BadZipFile) as error:
        raise ModelError(f"no Vosk model: {error}. Unpack {VOSK_NAME} and set DAMHWA_VOSK_MODEL to it") from error


def _check_vosk(folder: Path) -> Path:
    if missing := [name for name in _VOSK_FILES if not (folder / name).is_file()]:
        raise ModelError(f"{folder} is not {VOSK_NAME}: it has no {missing[0]}")
    return folder


def vosk_folder(*, fetch: bool = True) -> Path:
    """The stock Korean model, which Damhwa only reads."""
    if named := os.environ.get("DAMHWA_VOSK_MODEL"):
        return _check_vosk(Path(named).expanduser().absolute())
    folder = cache_folder("downloads") / "vosk"
    if not fetch and not folder.exists():
        raise ModelError("not downloaded yet")
    return built_once(folder, _unpack_vosk) / VOSK_NAME
