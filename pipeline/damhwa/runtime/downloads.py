"""Publishers' models: fetched on first use, and never asked for again."""

import logging
import os
from pathlib import Path

from damhwa.runtime.errors import ModelError
from damhwa.runtime.storage import built_once, cache_folder, digest, file_digest, is_intact, seal

log = logging.getLogger(__name__)

VOSK_NAME = "vosk-model-small-ko-0.22"
VOSK_URL = f"https://alphacephei.com/vosk/models/{VOSK_NAME}.zip"
VOSK_SHA256 = "eea36124087fed26c59996a4761519458e3bd185e8ea9d9865ad8760c4a1d989"
_VOSK_DIGEST = "43483c79e09a354a0632d524"
_VOSK_FILES = ("am/final.mdl", "conf/mfcc.conf", "graph/Gr.fst", "graph/HCLr.fst", "graph/disambig_tid.int")

KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
WHISPER_TURBO, WHISPER_SMALL = "openai/whisper-large-v3-turbo", "openai/whisper-small"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISIONS = {
    MINILM: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    KOKORO: "1939ad2a8e416c0acfeecc08a694d14ef25f2231",
    WHISPER_TURBO: "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
    WHISPER_SMALL: "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
}
_CHECKSUMS = {
    MINILM: {"model.safetensors": "eaa086f0ffee582aeb45b36e", "tokenizer.json": "2c3387be76557bd40970cec1"},
    KOKORO: {"onnx/model_quantized.onnx": "fbae9257e1e05ffc727e951e", "tokenizer.json": "77a02c8e164413299b4b4c40"},
    WHISPER_TURBO: {
        "config.json": "c5b526b3e3cd64cd8940dabb",
        "generation_config.json": "cce11bfe3aaa6ae9e072ea26",
        "model.safetensors": "542566a422ae4f3fd23f1ba1",
        "tokenizer.json": "297b13372ac43916285644fb",
    },
    WHISPER_SMALL: {
        "config.json": "e6a2b489da1b5aed65a8eb8d",
        "generation_config.json": "71565b8ef50d0bf7a1193ed4",
        "model.safetensors": "1d7734884874f1a1513ed9aa",
        "tokenizer.json": "27fc476bfe7f17299480be22",
    },
}


def download(url: str, folder: Path, sha256: str) -> Path:
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    log.info("Downloading %s", url)
    try:
        downloader = pooch.HTTPDownloader(progressbar=True, timeout=(10, 120))
        return Path(pooch.retrieve(url, sha256, url.rpartition("/")[2], folder, downloader=downloader))
    except requests.RequestException as error:
        raise ModelError(f"cannot download {url} ({type(error).__name__})") from error
    except ValueError as error:
        raise ModelError(f"{url} does not have the expected checksum") from error


def _is_as_published(path: Path, repository: str, name: str) -> bool:
    expected = _CHECKSUMS.get(repository, {}).get(name)
    return expected is None or file_digest(path) == expected


def hub_file(repository: str, name: str, *, fetch: bool = True) -> Path:
    """A file from Hugging Face. One that is already here costs no request, unless it is damaged."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision = REVISIONS.get(repository)
    cached = try_to_load_from_cache(repository, name, revision=revision)
    is_cached = isinstance(cached, str)
    if is_cached and _is_as_published(path := Path(str(cached)), repository, name):
        return path
    if not fetch:
        raise ModelError("not downloaded yet")
    log.info("Downloading %s from %s", name, repository)
    try:
        path = Path(hf_hub_download(repository, name, revision=revision, force_download=is_cached))
    except Exception as error:  # the client lets its HTTP library's own errors through
        raise ModelError(
            f"cannot download {name} of {repository} from Hugging Face ({type(error).__name__})"
        ) from error
    if not _is_as_published(path, repository, name):
        raise ModelError(f"{name} of {repository} does not have the expected checksum")
    return path


def _unpack_vosk(folder: Path) -> None:
    import zipfile

    try:
        archive = download(VOSK_URL, folder, VOSK_SHA256)
        with zipfile.ZipFile(archive) as members:
            members.extractall(folder)
        archive.unlink()
    except ModelError as error:
        raise ModelError(f"no Vosk model: {error}. Unpack {VOSK_NAME} and set DAMHWA_VOSK_MODEL to it") from error


def _check_vosk(folder: Path) -> Path:
    if missing := [name for name in _VOSK_FILES if not (folder / name).is_file()]:
        raise ModelError(f"{folder} is not {VOSK_NAME}: it has no {missing[0]}")
    return folder


def _is_the_published_vosk(folder: Path) -> bool:
    paths = [folder / name for name in (*_VOSK_FILES, "ivector/final.dubm", "ivector/final.ie")]
    return all(path.is_file() for path in paths) and digest(*map(file_digest, paths)) == _VOSK_DIGEST


def vosk_folder(*, fetch: bool = True) -> Path:
    """The stock Korean model, which Damhwa only reads."""
    if named := os.environ.get("DAMHWA_VOSK_MODEL"):
        return _check_vosk(Path(named).expanduser().absolute())
    folder = cache_folder("downloads") / "vosk"
    if not is_intact(folder):
        if _is_the_published_vosk(folder / VOSK_NAME):  # 0.2.0 sealed nothing, and its users may be offline
            seal(folder)
        elif fetch:
            built_once(folder, _unpack_vosk)
        else:
            raise ModelError("damaged" if folder.exists() else "not downloaded yet")
    return folder / VOSK_NAME
