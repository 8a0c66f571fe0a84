"""Writes Telltale's perceptron as an ONNX model."""

import json
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from trees import onnx_scorer


def convert(path: Path) -> None:
    """Standardising is folded into the weights, so the peer has only the two layers to compute."""
    saved = json.loads(path.read_text())
    weights = np.array(saved["weights"]) * saved["scales"]
    arrays = {"weights": weights.T, "biases": saved["biases"] - weights @ saved["centers"],
              "outputs": np.array([saved["outputs"]]).T, "bias": np.array([saved["bias"]])}
    model = onnx_scorer([helper.make_node("Gemm", ["rows", "weights", "biases"], ["sums"]),
                         helper.make_node("Sigmoid", ["sums"], ["hidden"]),
                         helper.make_node("Gemm", ["hidden", "outputs", "bias"], ["margins"])])
    model.graph.initializer.extend(numpy_helper.from_array(array.astype(np.float32), name)
                                   for name, array in arrays.items())
    onnx.save(model, path.with_suffix(".onnx"))
