"""Whisper's encoder and decoder as int8 ONNX graphs.

Unlike the usual exports, both take each row's position and a bias for attention. So one row can stand for a long
stretch of silence, and all the branches of a search can share one cache.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from onnx import TensorProto

from damhwa.asr.whisper import DECODER, ENCODER, PROBE
from damhwa.runtime.graphs import RUNTIME, Graph, Tensors


class _WhisperGraph(Graph):
    def __init__(self, tensor: Tensors, side: str, heads: int, weights: BinaryIO) -> None:
        super().__init__(side, tensor, weights)
        self._side, self._heads = side, heads
        self.head_size = len(tensor(f"{side}.layer_norm.bias")) // heads

    def placed(self, rows: str) -> str:
        positions = self.input("positions", "rows", kind=TensorProto.INT64)
        return self.op("Add", rows, self.lookup(self._tensor(f"{self._side}.embed_positions.weight"), positions))

    def projections(self, rows: str, name: str, parts: str) -> list[str]:
        """Of `qkv`, each as heads by rows by channels."""
        times, found = self.multiplier(rows), []
        for part in parts:
            scale = self.head_size**-0.5 if part == "q" else 1
            product = times(scale * self._tensor(f"{name}.{part}_proj.weight"))
            if part != "k":  # keys have no bias
                product = self.op("Add", product, scale * self._tensor(f"{name}.{part}_proj.bias"))
            by_head = self.op("Reshape", product, np.array([-1, self._heads, self.head_size], np.int64))
            found.append(self.op("Transpose", by_head, perm=[1, 2, 0] if part == "k" else [1, 0, 2]))
        return found

    def shares(self, queries: str, keys: str, bias: str) -> str:
        return self.op("Softmax", self.op("Add", self.op("MatMul", queries, keys), bias))

    def mixed_in_pairs(self, queries: str, keys: str, values: str, bias: str) -> str:
        """Attention by two heads at a time. All of a long turn's shares at once would take a third of a gigabyte."""
        mixed = []
        for pair in np.array_split(np.arange(self._heads, dtype=np.int64), self._heads // 2):
            own_queries, own_keys, own_values = (self.op("Gather", part, pair) for part in (queries, keys, values))
            mixed.append(self.op("MatMul", self.shares(own_queries, own_keys, bias), own_values))
        return self.op("Concat", *mixed, axis=0)

    def attend(self, rows: str, name: str, by_head: str) -> str:
        mixed = self.op("Transpose", by_head, perm=[1, 0, 2])
        joined = self.op("Reshape", mixed, np.array([-1, self._heads * self.head_size], np.int64))
        return self.op("Add", rows, self.linear(joined, f"{name}.out_proj"))

    def feed_forward(self, rows: str, layer: str) -> str:
        weight, bias = self.parameters(f"{layer}.fc1")
        inner = self.multiplier(self.norm(rows, f"{layer}.final_layer_norm"))(weight)
        activated = self.op("BiasGelu", inner, bias, domain=RUNTIME)
        return self.op("Add", rows, self.linear(activated, f"{layer}.fc2", after_gelu=True))


def write_encoder(tensor: Tensors, shape: Mapping[str, int], folder: Path, weights: BinaryIO) -> None:
    """From a spectrogram to each decoder layer's keys and values. The probe shows its inner layers too."""
    graph, inner = _WhisperGraph(tensor, "encoder", shape["encoder_attention_heads"], weights), []
    sound, counts = graph.input("spectrum", 1, shape["num_mel_bins"], "frames"), graph.input("log_counts", "rows")
    for stride in (1, 2):
        sound = graph.op("Conv", sound, *graph.parameters(f"encoder.conv{stride}"), pads=[1, 1], strides=[stride])
        sound = graph.op("Gelu", sound, domain=RUNTIME)
    rows = graph.placed(graph.op("Transpose", graph.op("Squeeze", sound, np.array([0], np.int64))))
    for index in range(shape["encoder_layers"]):
        layer = f"encoder.layers.{index}"
        name = f"{layer}.self_attn"
        queries, keys, values = graph.projections(graph.norm(rows, f"{name}_layer_norm"), name, "qkv")
        rows = graph.feed_forward(graph.attend(rows, name, graph.mixed_in_pairs(queries, keys, values, counts)), layer)
        inner.append((values, [1, 0, 2]) if index % 2 else (keys, [2, 0, 1]))
    heard = graph.norm(rows, "encoder.layer_norm")
    for index in range(shape["decoder_layers"]):
        keys, values = graph.projections(heard, f"decoder.layers.{index}.encoder_attn", "kv")
        graph.output(f"sound_keys{index}", keys)
        graph.output(f"sound_values{index}", values)
    graph.save(folder / ENCODER)
    graph.output("last", rows)
    for index, (by_head, rows_first) in enumerate(inner):
        graph.output(f"inner{index}", graph.op("Transpose", by_head, perm=rows_first))
    graph.save(folder / PROBE)


def write_decoder(
    tensor: Tensors,
    shape: Mapping[str, int],
    size: int,
    aligned: Sequence[Sequence[int]],
    folder: Path,
    weights: BinaryIO,
) -> None:
    """From new tokens to the cache with them added, the log chances after each, and where in the sound each looks.

    The first `size` tokens are kept. `aligned` has the layer and number of each head that follows the speech.
    """
    heads = shape["decoder_attention_heads"]
    graph, vocabulary = _WhisperGraph(tensor, "decoder", heads, weights), tensor("decoder.embed_tokens.weight")[:size]
    rows = graph.placed(graph.lookup(vocabulary, graph.input("tokens", "rows", kind=TensorProto.INT64)))
    mask, counts, gazes = graph.input("mask", "rows", "all"), graph.input("log_counts", "sound"), []

    def memory(name: str, index: int) -> tuple[str, str]:
        return (
            graph.input(f"{name}_keys{index}", heads, graph.head_size, name),
            graph.input(f"{name}_values{index}", heads, name, graph.head_size),
        )

    for index in range(shape["decoder_layers"]):
        layer = f"decoder.layers.{index}"
        name, (past_keys, past_values) = f"{layer}.self_attn", memory("past", index)
        queries, keys, values = graph.projections(graph.norm(rows, f"{name}_layer_norm"), name, "qkv")
        graph.output(f"keys{index}", keys := graph.op("Concat", past_keys, keys, axis=2))
        graph.output(f"values{index}", values := graph.op("Concat", past_values, values, axis=1))
        rows = graph.attend(rows, name, graph.op("MatMul", graph.shares(queries, keys, mask), values))
        name, (sound_keys, sound_values) = f"{layer}.encoder_attn", memory("sound", index)
        (queries,) = graph.projections(graph.norm(rows, f"{name}_layer_norm"), name, "q")
        shares = graph.shares(queries, sound_keys, counts)
        rows = graph.feed_forward(graph.attend(rows, name, graph.op("MatMul", shares, sound_values)), layer)
        if own := [head for at, head in aligned if at == index]:
            gazes.append(graph.op("Gather", shares, np.array(own, np.int64)))
    logits = graph.multiplier(graph.norm(rows, "decoder.layer_norm"))(vocabulary)
    graph.output("log_chances", graph.op("LogSoftmax", logits))
    graph.output("gaze", graph.op("ReduceMean", graph.op("Concat", *gazes, axis=0), axes=[0], keepdims=0))
    graph.save(folder / DECODER)
