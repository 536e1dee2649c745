"""The publisher's safetensors weights as an int8 CTranslate2 model, without PyTorch."""

import json
import logging
import os
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from damhwa.downloads import hub_file
from damhwa.errors import ModelError
from damhwa.storage import built_once, cache_folder, digest

log = logging.getLogger(__name__)

DEFAULT_MODEL = "openai/whisper-small"
_LAYOUT = 1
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


def _fill(spec: Any, tensor: Callable[[str], np.ndarray], kept: list[int] | slice) -> None:
    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = tensor(f"{name}.weight"), tensor(f"{name}.bias")

    def linear(target: Any, *names: str) -> None:
        weights = [tensor(f"{name}.weight") for name in names]
        target.weight = np.concatenate(weights)
        # Whisper's key projections have no bias.
        target.bias = np.concatenate(
            [
                np.zeros(len(weight), np.float32) if name.endswith("k_proj") else tensor(f"{name}.bias")
                for name, weight in zip(names, weights, strict=True)
            ]
        )

    def attention(target: Any, name: str, *fused: str) -> None:
        norm(target.layer_norm, f"{name}_layer_norm")
        for layer, parts in zip(target.linear, fused, strict=True):
            linear(layer, *(f"{name}.{part}_proj" for part in parts.split()))

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = tensor(f"{side}.embed_positions.weight")
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = tensor("decoder.embed_tokens.weight")[kept]


def convert(file: Callable[[str], Path], target: Path, *, korean_only: bool = True) -> None:
    """Write the model whose files `file` finds. `korean_only=False` gives the model that faster-whisper runs."""
    from ctranslate2.specs import WhisperSpec
    from safetensors import safe_open

    shape, generation, tokenizer = (
        json.loads(file(name).read_bytes()) for name in ("config.json", "generation_config.json", "tokenizer.json")
    )
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    tokens += [f"<|{index * 0.02:.2f}|>" for index in range(shape["vocab_size"] - len(tokens))]
    kept = _korean_ids(tokens, ids["<|endoftext|>"]) if korean_only else list(range(len(tokens)))
    number = {old: new for new, old in enumerate(kept)}

    sizes = ("encoder_layers", "encoder_attention_heads", "decoder_layers", "decoder_attention_heads")
    spec = WhisperSpec(*(shape[size] for size in sizes))
    weights_file = file("model.safetensors")
    log.info("Converting Whisper to int8; this happens once")
    with safe_open(weights_file, "numpy") as weights:
        _fill(spec, lambda name: weights.get_tensor(f"model.{name}").astype(np.float32, copy=False), kept)
    spec.register_vocabulary([tokens[index] for index in kept])
    spec.config.suppress_ids = [number[old] for old in generation["suppress_tokens"] if old in number]
    spec.config.suppress_ids_begin = [number[old] for old in generation["begin_suppress_tokens"]]
    spec.config.lang_ids = sorted(number[old] for old in generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(file("tokenizer.json"), target / "tokenizer.json")


def whisper_name() -> str:
    return os.environ.get("DAMHWA_WHISPER_MODEL") or DEFAULT_MODEL


def whisper_folder(*, fetch: bool = True, korean_only: bool = True) -> Path:
    """The converted model. DAMHWA_WHISPER_MODEL names a Hugging Face model, or a folder with the publisher's files."""
    name = whisper_name()
    local = Path(name).expanduser().absolute()
    weights = local / "model.safetensors"
    if not weights.is_file() and (local.exists() or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name)):
        raise ModelError(f"DAMHWA_WHISPER_MODEL is {name}, which has no model.safetensors")
    identity = (local, weights.stat().st_mtime_ns) if weights.is_file() else name
    folder = cache_folder("whisper") / digest(identity, _LAYOUT, korean_only)
    if not fetch and not folder.exists():
        raise ModelError("not downloaded yet")
    file = local.joinpath if weights.is_file() else partial(hub_file, name)
    try:
        return built_once(folder, partial(convert, file, korean_only=korean_only))
    except (FileNotFoundError, KeyError, ValueError) as error:
        raise ModelError(f"{name} is not a multilingual Whisper model as OpenAI publishes them ({error})") from error
