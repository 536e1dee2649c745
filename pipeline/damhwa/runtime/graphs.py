"""Writing int8 ONNX graphs from published weights, without PyTorch."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

Tensors = Callable[[str], np.ndarray]

RUNTIME = "com.microsoft"
_LARGEST_WEIGHT = 63  # CPUs without VNNI add pairs of products in 16 bits, which 127 would overflow
_LARGE = 2**16  # bytes; larger arrays go in a file of their own as they are made, so that no step holds them twice
_LOWEST_GELU, _STEPS_BELOW_ZERO = -0.17, 16


class Graph:
    def __init__(self, name: str, tensor: Tensors, weights: BinaryIO) -> None:
        self._tensor, self._weights = tensor, weights
        self._graph = onnx.GraphProto(name=name)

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

    def norm(self, rows: str, name: str, **attributes: float) -> str:
        return self.op("LayerNormalization", rows, *self.parameters(name), **attributes)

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
            product = self.op("MatMulIntegerToFloat", rounded, table, one, scale, middle, domain=RUNTIME)
            return self.op("Mul", product, step)

        return times

    def linear(self, rows: str, name: str, *, after_gelu: bool = False) -> str:
        weight, bias = self.parameters(name)
        return self.op("Add", self.multiplier(rows, after_gelu=after_gelu)(weight), bias)

    def save(self, path: Path) -> None:
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        path.write_bytes(helper.make_model(self._graph, opset_imports=versions, ir_version=8).SerializeToString())
