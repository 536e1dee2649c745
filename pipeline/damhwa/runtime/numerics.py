"""What the recognizers, the voices and the classifiers all compute with."""

from pathlib import Path
from typing import Any

import numpy as np


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


def onnx_session(file: Path, threads: int = 1) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for a program that imported it before Damhwa
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.enable_mem_pattern = False  # no two runs have the same shapes
    options.log_severity_level = 3
    options.add_session_config_entry("session.force_spinning_stop", "1")  # idle threads must leave their cores
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
