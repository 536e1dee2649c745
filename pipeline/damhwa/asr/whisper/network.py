"""Whisper's encoder and decoder as int8 ONNX graphs.

Unlike the usual exports, both take each row's position and a bias for attention. So one row can stand for a long
stretch of silence, and all the branches of a search can share one cache.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

Tensors = Callable[[str], np.ndarray]

_RUNTIME = "com.microsoft"
_LARGEST_WEIGHT = 63  # CPUs without VNNI add pairs of products in 16 bits, which 127 would overflow


class _Graph:
    def __init__(self, tensor: Tensors, side: str, heads: int) -> None:
        self._tensor, self._side, self._heads = tensor, side, heads
        self.head_size = len(tensor(f"{side}.layer_norm.bias")) // heads
        self._graph = onnx.GraphProto(name=side)

    def _name(self, value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        self._graph.initializer.append(numpy_helper.from_array(value, name := f"c{len(self._graph.initializer)}"))
        return name

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        name = f"n{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(kind, list(map(self._name, inputs)), [name], **attributes))
        return name

    def input(self, name: str, *shape: int | str, kind: int = TensorProto.FLOAT) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def lookup(self, table: np.ndarray, rows: str) -> str:
        return self.op("Cast", self.op("Gather", table.astype(np.float16), rows), to=TensorProto.FLOAT)

    def placed(self, rows: str) -> str:
        positions = self.input("positions", "rows", kind=TensorProto.INT64)
        return self.op("Add", rows, self.lookup(self._tensor(f"{self._side}.embed_positions.weight"), positions))

    def norm(self, rows: str, name: str) -> str:
        return self.op("LayerNormalization", rows, *self.parameters(name))

    def multiplier(self, rows: str) -> Callable[[np.ndarray], str]:
        """Rounds each row to 8 bits on its own scale, as a few are far larger than the rest."""
        peak = self.op("ReduceMax", self.op("Abs", rows), axes=[-1])
        step = self.op("Add", self.op("Mul", peak, np.array(1 / 127, np.float32)), np.array(1e-12, np.float32))
        one, middle = np.array(1, np.float32), np.array(128, np.uint8)
        rounded = self.op("QuantizeLinear", self.op("Div", rows, step), one, middle)

        def times(weight: np.ndarray) -> str:
            scale = np.abs(weight).max(axis=1).clip(min=1e-12) / _LARGEST_WEIGHT
            table = np.round(weight.T / scale).astype(np.int8)
            product = self.op("MatMulIntegerToFloat", rounded, table, one, scale, middle, domain=_RUNTIME)
            return self.op("Mul", product, step)

        return times

    def linear(self, rows: str, name: str) -> str:
        weight, bias = self.parameters(name)
        return self.op("Add", self.multiplier(rows)(weight), bias)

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

    def attend(self, rows: str, name: str, queries: str, keys: str, values: str, bias: str) -> str:
        shares = self.op("Softmax", self.op("Add", self.op("MatMul", queries, keys), bias))
        mixed = self.op("Transpose", self.op("MatMul", shares, values), perm=[1, 0, 2])
        joined = self.op("Reshape", mixed, np.array([-1, self._heads * self.head_size], np.int64))
        return self.op("Add", rows, self.linear(joined, f"{name}.out_proj"))

    def feed_forward(self, rows: str, layer: str) -> str:
        weight, bias = self.parameters(f"{layer}.fc1")
        inner = self.multiplier(self.norm(rows, f"{layer}.final_layer_norm"))(weight)
        return self.op("Add", rows, self.linear(self.op("BiasGelu", inner, bias, domain=_RUNTIME), f"{layer}.fc2"))

    def save(self, folder: Path) -> None:
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(self._graph, opset_imports=versions, ir_version=8)
        (folder / f"{self._side}.onnx").write_bytes(model.SerializeToString())


def write_encoder(tensor: Tensors, shape: Mapping[str, int], folder: Path) -> None:
    """From a spectrogram to each decoder layer's keys and values."""
    graph = _Graph(tensor, "encoder", shape["encoder_attention_heads"])
    sound, counts = graph.input("spectrum", 1, shape["num_mel_bins"], "frames"), graph.input("log_counts", "rows")
    for stride in (1, 2):
        sound = graph.op("Conv", sound, *graph.parameters(f"encoder.conv{stride}"), pads=[1, 1], strides=[stride])
        sound = graph.op("Gelu", sound, domain=_RUNTIME)
    rows = graph.placed(graph.op("Transpose", graph.op("Squeeze", sound, np.array([0], np.int64))))
    for layer in (f"encoder.layers.{index}" for index in range(shape["encoder_layers"])):
        name = f"{layer}.self_attn"
        queries, keys, values = graph.projections(graph.norm(rows, f"{name}_layer_norm"), name, "qkv")
        rows = graph.feed_forward(graph.attend(rows, name, queries, keys, values, counts), layer)
    rows = graph.norm(rows, "encoder.layer_norm")
    for index in range(shape["decoder_layers"]):
        keys, values = graph.projections(rows, f"decoder.layers.{index}.encoder_attn", "kv")
        graph.output(f"sound_keys{index}", keys)
        graph.output(f"sound_values{index}", values)
    graph.save(folder)


def write_decoder(tensor: Tensors, shape: Mapping[str, int], kept: Sequence[int], folder: Path) -> None:
    """From new tokens to the logits after each, over the `kept` tokens, and the cache with the new tokens added."""
    heads = shape["decoder_attention_heads"]
    graph, vocabulary = _Graph(tensor, "decoder", heads), tensor("decoder.embed_tokens.weight")[kept]
    rows = graph.placed(graph.lookup(vocabulary, graph.input("tokens", "rows", kind=TensorProto.INT64)))
    mask, counts = graph.input("mask", "rows", "all"), graph.input("log_counts", "sound")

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
        rows, name = graph.attend(rows, name, queries, keys, values, mask), f"{layer}.encoder_attn"
        (queries,) = graph.projections(graph.norm(rows, f"{name}_layer_norm"), name, "q")
        rows = graph.feed_forward(graph.attend(rows, name, queries, *memory("sound", index), counts), layer)
    graph.output("logits", graph.multiplier(graph.norm(rows, "decoder.layer_norm"))(vocabulary))
    graph.save(folder)
