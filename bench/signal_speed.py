"""MarCNNet's network with random weights, in Telltale's layout and in ONNX."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

BINS, STATES = 40960, 7
CONVOLUTIONS = [(10, 55), (30, 35), (64, 15)]


def write_network(folder: Path) -> None:
    random = np.random.default_rng(0)
    ours: list[Any] = []
    constants: list[Any] = []
    nodes: list[Any] = []

    def add(operation: str, *arrays: Any, **attributes: Any) -> None:
        names = [f"constant{len(constants) + i}" for i in range(len(arrays))]
        constants.extend(map(numpy_helper.from_array, arrays, names))
        source = nodes[-1].output[0] if nodes else "window"
        nodes.append(helper.make_node(operation, [source, *names], [f"step{len(nodes)}"],
                                      **attributes))

    def draw(kernel: int, channels: int, filters: int) -> tuple[Any, Any]:
        spread = (2 / (kernel * channels)) ** 0.5
        weights = random.normal(0, spread, (kernel, channels, filters)).astype(np.float32)
        biases = random.normal(0, 0.1, filters).astype(np.float32)
        ours.extend([weights.ravel(), biases])
        return weights.transpose(2, 1, 0), biases

    length, channels = BINS, 1
    for number, (filters, kernel) in enumerate(CONVOLUTIONS):
        add("Conv", *(part[:, :, None] if part.ndim > 1 else part
                      for part in draw(kernel, channels, filters)))
        add("Relu")
        length, channels = length - kernel + 1, filters
        if number < 2:
            add("MaxPool", kernel_shape=[1, 10], strides=[1, 5])
            length = (length - 10) // 5 + 1
    add("Flatten")
    for filters in (120, 60, 24, STATES):
        weights, biases = draw(length, channels, filters)
        add("Gemm", weights.reshape(filters, -1), biases, transB=1)
        length, channels = 1, filters
        if filters != STATES:
            add("Relu")

    nodes[-1].output[0] = "result"
    np.concatenate(ours).tofile(folder / "paper.f32")
    # As an image of one row, for which ONNX Runtime has its fastest convolutions.
    graph = helper.make_graph(
        nodes, "paper",
        [helper.make_tensor_value_info("window", onnx.TensorProto.FLOAT, [1, 1, 1, BINS])],
        [helper.make_tensor_value_info("result", onnx.TensorProto.FLOAT, [1, STATES])], constants)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8),
              folder / "paper.onnx")
