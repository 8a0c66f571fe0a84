"""The LSTM's peers, for speed.py.

PyTorch has an environment of its own, PEERS/torch, because it would replace the OpenMP runtime and
the BLAS of the other peers.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

STEPS, FEATURES, HIDDEN = 50, 16, 32


def save_graph(path: Path, nodes: list[Any], constants: dict[str, Any], shape: list[int]) -> None:
    used = {name for node in nodes for name in node.input}
    graph = helper.make_graph(
        nodes, path.stem,
        [helper.make_tensor_value_info("window", onnx.TensorProto.FLOAT, [STEPS, 1, FEATURES])],
        [helper.make_tensor_value_info("result", onnx.TensorProto.FLOAT, shape)],
        [numpy_helper.from_array(constants[name], name) for name in constants if name in used])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8),
              path)


def write_models(folder: Path) -> None:
    """One random model in our layout, in ONNX, and in ONNX without its heads and pooling."""
    random = np.random.default_rng(0)
    gates = random.uniform(-0.3, 0.3, (FEATURES + HIDDEN + 1, 4, HIDDEN)).astype(np.float32)
    heads = random.uniform(-1, 1, (2, HIDDEN)).astype(np.float32)
    np.concatenate([gates.ravel(), heads.ravel(), np.zeros(1, np.float32)]).tofile(
        folder / "lstm.f32")

    # ONNX orders the gates as input, output, forget, candidate.
    rows = gates[:, [0, 3, 1, 2]].reshape(len(gates), -1)
    constants = {
        "w": rows[:FEATURES].T[None], "r": rows[FEATURES:-1].T[None],
        "b": np.concatenate([rows[-1], 0 * rows[-1]])[None],
        "peak": heads[0], "level": heads[1], "log_steps": np.log([STEPS]).astype(np.float32)}

    def layer(output: str) -> Any:
        return helper.make_node("LSTM", ["window", "w", "r", "b"], [output], hidden_size=HIDDEN)

    save_graph(folder / "lstm-layer.onnx", [layer("result")], constants, [STEPS, 1, 1, HIDDEN])
    save_graph(folder / "lstm.onnx", [
        layer("states"),
        helper.make_node("MatMul", ["states", "peak"], ["peaks"]),
        helper.make_node("MatMul", ["states", "level"], ["levels"]),
        helper.make_node("ReduceLogSumExp", ["peaks"], ["log_odds"], keepdims=0),
        helper.make_node("ReduceMean", ["levels"], ["mean"], keepdims=0),
        helper.make_node("Add", ["log_odds", "mean"], ["sum"]),
        helper.make_node("Sub", ["sum", "log_steps"], ["result"])], constants, [1])


def torch_seconds(windows: Path) -> dict[str, float]:
    peer = Path(sys.prefix) / "torch"
    if not peer.exists():
        subprocess.run(["micromamba", "create", "--yes", "--quiet", "--prefix", str(peer),
                        "--override-channels", "--channel", "conda-forge", "pytorch-cpu", "numpy"],
                       check=True, stdout=sys.stderr)
    by_batch = json.loads(subprocess.check_output(
        [peer / "bin/python", Path(__file__).with_name("lstm_torch.py"), windows]))
    return {f"PyTorch in batches of {batch}": seconds for batch, seconds in by_batch.items()}
