"""The publisher's weights, and their conversion to an int8 graph with a domain's changes merged in."""

import json
import logging
import os
import zlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np

from damhwa.runtime.downloads import MINILM, hub_file
from damhwa.runtime.errors import ModelError
from damhwa.runtime.storage import built_once, cache_folder, digest
from damhwa.slu.encoder import EPSILON, GRAPH, HEADS, LAYERS, MOST_TOKENS, VOCABULARY, WIDTH, WORDS
from damhwa.slu.encoder.tokens import Vocabulary, usable_tokens

log = logging.getLogger(__name__)

_LAYOUT = 1
UP, DOWN = ".up", ".down"
"""A matrix's change is the product of two thin ones. Any other change is added as it is."""


def _file(name: str, *, fetch: bool) -> Path:
    folder = os.environ.get("DAMHWA_ENCODER_MODEL")
    return Path(folder).expanduser() / name if folder else hub_file(MINILM, name, fetch=fetch)


def published_weights(*, fetch: bool = True) -> tuple[dict[str, np.ndarray], Vocabulary]:
    from safetensors import SafetensorError, safe_open

    try:
        vocabulary = json.loads(_file("tokenizer.json", fetch=fetch).read_bytes())["model"]["vocab"]
        kept = usable_tokens(vocabulary)
        with safe_open(_file("model.safetensors", fetch=fetch), "numpy") as file:
            names = [name for name in file.keys() if name.startswith(("encoder.", "embeddings."))]  # noqa: SIM118
            weights = {name: file.get_tensor(name) for name in names if name != WORDS}
            words = file.get_slice(WORDS)
            weights[WORDS] = np.concatenate([words[at : at + 1] for at in kept])
        if weights[WORDS].shape[1] != WIDTH:
            raise ValueError("it has another size")
    except (OSError, KeyError, ValueError, SafetensorError) as error:
        raise ModelError(f"the encoder's files are not those of {MINILM} ({error})") from error
    return weights, [vocabulary[at] for at in kept]


def _merged(weights: Mapping[str, np.ndarray], changes: Mapping[str, np.ndarray], name: str) -> np.ndarray:
    if name + UP in changes:
        return weights[name] + changes[name + UP].astype(np.float32) @ changes[name + DOWN].astype(np.float32)
    return weights[name] + changes[name].astype(np.float32) if name in changes else weights[name]


def _convert(changes: Mapping[str, np.ndarray], fetch: bool, folder: Path) -> None:
    from onnx import TensorProto

    from damhwa.runtime.graphs import RUNTIME, Graph

    weights, vocabulary = published_weights(fetch=fetch)
    log.info("Converting the encoder to int8; this happens once")
    (folder / VOCABULARY).write_text(json.dumps(vocabulary))
    tensor, by_head = partial(_merged, weights, changes), np.array([-1, HEADS, WIDTH // HEADS], np.int64)
    with (folder / "weights.bin").open("wb") as file:
        graph = Graph("encoder", tensor, file)
        ids, positions = (graph.input(name, "rows", kind=TensorProto.INT64) for name in ("ids", "positions"))
        places = tensor("embeddings.position_embeddings.weight")[:MOST_TOKENS]
        places = places + tensor("embeddings.token_type_embeddings.weight")[0]
        rows = graph.op("Add", graph.lookup(tensor(WORDS), ids), graph.lookup(places, positions))
        rows = graph.norm(rows, "embeddings.LayerNorm", epsilon=EPSILON)
        for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
            times, parts = graph.multiplier(rows), []
            for part, order in (("query", [1, 0, 2]), ("key", [1, 2, 0]), ("value", [1, 0, 2])):
                weight, bias = graph.parameters(f"{layer}.attention.self.{part}")
                scale = (WIDTH // HEADS) ** -0.5 if part == "query" else 1
                product = graph.op("Add", times(scale * weight), scale * bias)
                parts.append(graph.op("Transpose", graph.op("Reshape", product, by_head), perm=order))
            queries, keys, values = parts
            mixed = graph.op("MatMul", graph.op("Softmax", graph.op("MatMul", queries, keys)), values)
            joined = graph.op("Reshape", graph.op("Transpose", mixed, perm=[1, 0, 2]), np.array([-1, WIDTH], np.int64))
            rows = graph.op("Add", rows, graph.linear(joined, f"{layer}.attention.output.dense"))
            rows = graph.norm(rows, f"{layer}.attention.output.LayerNorm", epsilon=EPSILON)
            weight, bias = graph.parameters(f"{layer}.intermediate.dense")
            inner = graph.op("BiasGelu", graph.multiplier(rows)(weight), bias, domain=RUNTIME)
            rows = graph.op("Add", rows, graph.linear(inner, f"{layer}.output.dense", after_gelu=True))
            rows = graph.norm(rows, f"{layer}.output.LayerNorm", epsilon=EPSILON)
        graph.output("states", rows)
        graph.save(folder / GRAPH)


def encoder_folder(changes: Mapping[str, np.ndarray], *, fetch: bool = True) -> Path:
    checksums = {name: zlib.crc32(change.tobytes()) for name, change in changes.items()}
    return built_once(cache_folder("encoder") / digest(MINILM, checksums, _LAYOUT), partial(_convert, changes, fetch))
