"""Whisper's encoder and decoder as int8 ONNX graphs.

Unlike the usual exports, both take each row's position and a bias for attention. So one row can stand for a long
stretch of silence, and all the branches of a search can share one cache.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from damhwa.asr.whisper import DECODER, ENCODER, PROBE

Tensors = Callable[[str], np.ndarray]

_RUNTIME = "com.microsoft"
_LARGEST_WEIGHT = 63  # CPUs without VNNI add pairs of products in 16 bits, which 127 would overflow
_LARGE = 2**16  # bytes; larger arrays go in a file of their own as they are made, so that no step holds them twice
_LOWEST_GELU, _STEPS_BELOW_ZERO = -0.17, 16


class _Graph:
    def __init__(self, tensor: Tensors, side: str, heads: int, weights: BinaryIO) -> None:
        self._tensor, self._side, self._heads, self._weights = tensor, side, heads, weights
        self.head_size = len(tensor(f"{side}.layer_norm.bias")) // heads
        self._graph = onnx.GraphProto(name=side)

    def _name(self, value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        name = f"c{len(self._graph.initializer)}"
        if value.nbytes < _LARGE:
            self._graph.initializer.append(numpy_helper.from_array(value, name))
            return name
        self._weights.write(bytes(-self._weights.tell() % _LARGE))  # so that it can be mapped into memory
        place = {"location": Path(self._weights.name).name, "offset": self._weights.tell(), "length": value.nbytes}
        self._weights.write(value.tobytes())
        self._graph.initializer.add(
            name=name,
            dims=value.shape,
            data_type=helper.np_dtype_to_tensor_dtype(value.dtype),
            data_location=TensorProto.EXTERNAL,
            external_data=[{"key": key, "value": str(entry)} for key, entry in place.items()],
        )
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

    def multiplier(self, rows: str, *, after_gelu: bool = False) -> Callable[[np.ndarray], str]:
        """Rounds each row to 8 bits on its own scale, as a few are far larger than the rest."""
        zero = _STEPS_BELOW_ZERO if after_gelu else 128
        peak = self.op("ReduceMax", rows if after_gelu else self.op("Abs", rows), axes=[-1])
        finest = np.array(-_LOWEST_GELU / _STEPS_BELOW_ZERO if after_gelu else 1e-12, np.float32)
        step = self.op("Max", self.op("Mul", peak, np.array(1 / (255 - zero), np.float32)), finest)
        one, middle = np.array(1, np.float32), np.array(zero, np.uint8)
        rounded = self.op("QuantizeLinear", self.op("Div", rows, step), one, middle)

        def times(weight: np.ndarray) -> str:
            scale = np.abs(weight).max(axis=1).clip(min=1e-12) / _LARGEST_WEIGHT
            table = np.round(weight.T / scale).astype(np.int8)
            product = self.op("MatMulIntegerToFloat", rounded, table, one, scale, middle, domain=_RUNTIME)
            return self.op("Mul", product, step)

        return times

    def linear(self, rows: str, name: str, *, after_gelu: bool = False) -> str:
        weight, bias = self.parameters(name)
        return self.op("Add", self.multiplier(rows, after_gelu=after_gelu)(weight), bias)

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
        activated = self.op("BiasGelu", inner, bias, domain=_RUNTIME)
        return self.op("Add", rows, self.linear(activated, f"{layer}.fc2", after_gelu=True))

    def save(self, path: Path) -> None:
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        path.write_bytes(helper.make_model(self._graph, opset_imports=versions, ir_version=8).SerializeToString())


def write_encoder(tensor: Tensors, shape: Mapping[str, int], folder: Path, weights: BinaryIO) -> None:
    """From a spectrogram to each decoder layer's keys and values. The probe shows its inner layers too."""
    graph, inner = _Graph(tensor, "encoder", shape["encoder_attention_heads"], weights), []
    sound, counts = graph.input("spectrum", 1, shape["num_mel_bins"], "frames"), graph.input("log_counts", "rows")
    for stride in (1, 2):
        sound = graph.op("Conv", sound, *graph.parameters(f"encoder.conv{stride}"), pads=[1, 1], strides=[stride])
        sound = graph.op("Gelu", sound, domain=_RUNTIME)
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
    graph, vocabulary = _Graph(tensor, "decoder", heads, weights), tensor("decoder.embed_tokens.weight")[:size]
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
