"""Checks ONNX exports, and runs their tests: run_onnx.py checker|runtime FOLDER...

Debian has ONNX's checker but no runtime, so `checker` puts a plain interpreter of the operators
that exports use, written from their specification, in ONNX Runtime's place.
"""

import os
import runpy
import sys
from typing import Any, Callable

import numpy as np


def sigmoid(x: Any) -> Any:
    return 1 / (1 + np.exp(-x))


def trees(rows: Any, **parts: Any) -> Any:
    place = {key: i for i, key in enumerate(zip(parts["nodes_treeids"], parts["nodes_nodeids"]))}
    leaves = dict(zip(zip(parts["target_treeids"], parts["target_nodeids"]),
                      parts["target_weights"]))

    def walk(tree: int, node: int, some: Any) -> Any:
        i = place[tree, node]
        if parts["nodes_modes"][i] == b"LEAF":
            return leaves[tree, node]
        assert parts["nodes_modes"][i] == b"BRANCH_LEQ"
        value = some[:, parts["nodes_featureids"][i]]
        holds = np.where(np.isnan(value), parts["nodes_missing_value_tracks_true"][i] == 1,
                         value <= parts["nodes_values"][i])
        return np.where(holds, walk(tree, parts["nodes_truenodeids"][i], some),
                        walk(tree, parts["nodes_falsenodeids"][i], some))

    return sum((walk(tree, 0, rows) for tree in set(parts["nodes_treeids"])), np.zeros(len(rows)))


def lstm(steps: Any, inputs: Any, recurrent: Any, biases: Any, hidden_size: int) -> Any:
    hidden = cell = np.zeros((steps.shape[1], hidden_size))
    states = []
    for step in steps:
        sums = step @ inputs[0].T + hidden @ recurrent[0].T + biases.reshape(2, -1).sum(0)
        admit, output, forget, candidate = np.split(sums, 4, axis=1)
        cell = sigmoid(forget) * cell + sigmoid(admit) * np.tanh(candidate)
        hidden = sigmoid(output) * np.tanh(cell)
        states.append([hidden])
    return np.array(states)


OPERATORS: dict[str, Callable[..., Any]] = {
    "Abs": np.abs, "Add": np.add, "And": np.logical_and, "Div": np.divide, "Equal": np.equal,
    "Exp": np.exp, "Identity": np.copy, "Less": np.less, "Log": np.log, "LSTM": lstm,
    "MatMul": np.matmul, "Max": np.maximum, "Min": np.minimum, "Mul": np.multiply,
    "Not": np.logical_not, "Or": np.logical_or, "Pow": np.power, "Range": np.arange,
    "Sigmoid": sigmoid, "Sqrt": np.sqrt, "Sub": np.subtract, "Where": np.where,
    "Xor": np.logical_xor, "CumSum": np.cumsum, "Gather": np.take,
    "GatherElements": np.take_along_axis, "TreeEnsembleRegressor": trees,
    "ArgMin": lambda x, axis, keepdims: x.argmin(axis),
    "Cast": lambda x, to: x.astype({1: np.float32, 7: np.int64, 11: np.float64}[to]),
    "Concat": lambda *parts, axis: np.concatenate(parts, axis),
    "Expand": lambda x, shape: x * np.ones(shape),
    "ReduceMax": lambda x, axes, keepdims: x.max(tuple(axes)),
    "ReduceMin": lambda x, axes, keepdims: x.min(tuple(axes)),
    "ReduceSum": lambda x, axes, keepdims: x.sum(tuple(axes)),
    "Reshape": lambda x, shape: x.reshape([n or x.shape[i] for i, n in enumerate(shape)]),
    "Shape": lambda x: np.array(x.shape),
    "TopK": lambda x, k, axis, largest: np.sort(x, axis),
    "Transpose": lambda x, perm: x.transpose(perm),
}


class InferenceSession:
    def __init__(self, path: str, providers: list[str]) -> None:
        import onnx.numpy_helper
        model = onnx.load(path)
        onnx.checker.check_model(model, full_check=True)
        self.graph = model.graph
        self.constants = {one.name: onnx.numpy_helper.to_array(one)
                          for one in self.graph.initializer}
        self.attributes = [{one.name: onnx.helper.get_attribute_value(one)
                            for one in node.attribute} for node in self.graph.node]

    def get_inputs(self) -> Any:
        return self.graph.input

    def run(self, outputs: list[str], inputs: dict[str, Any]) -> list[Any]:
        known = self.constants | inputs
        with np.errstate(all="ignore"):
            for node, attributes in zip(self.graph.node, self.attributes):
                operands = (known[name] for name in node.input)
                known[node.output[0]] = np.asarray(OPERATORS[node.op_type](*operands, **attributes))
        return [known[name] for name in outputs]


def main() -> None:
    if sys.argv[1] == "checker":
        sys.modules["onnxruntime"] = sys.modules[__name__]
    for folder in [os.path.abspath(folder) for folder in sys.argv[2:]]:
        os.chdir(folder)
        print(os.path.basename(folder), end=": ")
        try:
            runpy.run_path("detector_test.py")
        except SystemExit as end:
            if isinstance(end.code, str):
                print(end.code)


if __name__ == "__main__":
    main()
