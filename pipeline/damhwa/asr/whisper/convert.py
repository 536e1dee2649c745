"""The publisher's safetensors weights as a folder of int8 ONNX graphs, without PyTorch."""

import json
import logging
import os
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from damhwa.downloads import hub_file
from damhwa.errors import ModelError
from damhwa.storage import built_once, cache_folder, digest, write_json

log = logging.getLogger(__name__)

DEFAULT_MODEL = "openai/whisper-small"
_LAYOUT = 2
_BYTE_TOKENS = 256
_LONGEST_LATIN_TOKEN = 3  # enough to spell CGV or KTX


def _token_bytes() -> dict[str, int]:
    """GPT-2's printable stand-ins for bytes."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    return {chr(byte): byte for byte in printable} | {chr(256 + index): byte for index, byte in enumerate(others)}


def _korean_ids(tokens: list[str], first_special: int) -> list[int]:
    """The tokens that Korean text can need. Dropping the rest spares a quarter of each decoding step."""
    byte_of = _token_bytes()
    latin = rb" ?(?:[A-Za-z]{1,%d}|[A-Z]+|[0-9]+|[.,?!%%'\"-]+)" % _LONGEST_LATIN_TOKEN
    usable = re.compile(latin + rb"|[\x80-\xbf]{0,2}(?: ?[\xea-\xed][\x80-\xbf]{0,2})*")
    return [
        index
        for index, token in enumerate(tokens)
        if not _BYTE_TOKENS <= index < first_special or usable.fullmatch(bytes(map(byte_of.__getitem__, token)))
    ]


def _convert(file: Callable[[str], Path], target: Path) -> None:
    from safetensors import safe_open

    from damhwa.asr.whisper.network import write_decoder, write_encoder

    shape, generation, tokenizer = (
        json.loads(file(name).read_bytes()) for name in ("config.json", "generation_config.json", "tokenizer.json")
    )
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens, end = sorted(ids, key=ids.__getitem__)[: ids["<|notimestamps|>"] + 1], ids["<|endoftext|>"]
    if "<|ko|>" not in generation["lang_to_id"]:
        raise ValueError("it has no Korean")
    kept = _korean_ids(tokens, end)
    weights_file = file("model.safetensors")
    log.info("Converting Whisper to int8; this happens once")
    with safe_open(weights_file, "numpy") as weights:

        def tensor(name: str) -> np.ndarray:
            return weights.get_tensor(f"model.{name}").astype(np.float32, copy=False)

        write_encoder(tensor, shape, target)
        write_decoder(tensor, shape, kept, target)
    vocabulary = {
        "tokens": [tokens[old] for old in kept],
        "never": [new for new, old in enumerate(kept) if old > end or old in generation["suppress_tokens"]],
        "never_first": [new for new, old in enumerate(kept) if old in generation["begin_suppress_tokens"]],
        "no_speech": len(kept) - 2,  # its name differs between versions
    }
    write_json(target / "vocabulary.json", vocabulary)
    shutil.copyfile(file("tokenizer.json"), target / "tokenizer.json")


def whisper_name() -> str:
    return os.environ.get("DAMHWA_WHISPER_MODEL") or DEFAULT_MODEL


def whisper_folder(*, fetch: bool = True) -> Path:
    """The converted model. DAMHWA_WHISPER_MODEL names a Hugging Face model, or a folder with the publisher's files."""
    name = whisper_name()
    local = Path(name).expanduser().absolute()
    weights = local / "model.safetensors"
    if not weights.is_file() and (local.exists() or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name)):
        raise ModelError(f"DAMHWA_WHISPER_MODEL is {name}, which has no model.safetensors")
    identity = (local, weights.stat().st_mtime_ns) if weights.is_file() else name
    folder = cache_folder("whisper") / digest(identity, _LAYOUT)
    if not fetch and not folder.exists():
        raise ModelError("not downloaded yet")
    file = local.joinpath if weights.is_file() else partial(hub_file, name)
    try:
        return built_once(folder, partial(_convert, file))
    except (FileNotFoundError, KeyError, ValueError) as error:
        raise ModelError(f"{name} is not a multilingual Whisper model as OpenAI publishes them ({error})") from error
