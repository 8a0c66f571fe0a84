"""Writes Telltale's trees as models of XGBoost, LightGBM and ONNX, so that all score the same."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper

FEATURES = 16


class Node(NamedTuple):
    """Greater values go to the right child, which follows the left. In a leaf, `left` is 0."""

    left: int
    feature: int
    threshold: float
    value: float


Tree = list[Node]


def xgboost_tree(number: int, tree: Tree) -> dict[str, Any]:
    parents = [2**31 - 1] * len(tree)
    for index, node in enumerate(tree):
        if node.left:
            parents[node.left] = parents[node.left + 1] = index
    # XGBoost sends equal values right, so each threshold moves up to the next float.
    conditions = [float(np.nextafter(np.float32(node.threshold), np.float32(np.inf)))
                  if node.left else node.value for node in tree]
    return {
        "id": number,
        "tree_param": {"num_nodes": str(len(tree)), "num_feature": str(FEATURES),
                       "size_leaf_vector": "1", "num_deleted": "0"},
        "parents": parents,
        "left_children": [node.left or -1 for node in tree],
        "right_children": [node.left + 1 if node.left else -1 for node in tree],
        "split_indices": [node.feature for node in tree],
        "split_conditions": conditions,
        **dict.fromkeys(["default_left", "split_type"], [0] * len(tree)),
        **{f"categories{part}": [] for part in ("", "_nodes", "_segments", "_sizes")},
        **dict.fromkeys(["base_weights", "loss_changes", "sum_hessian"], [1.0] * len(tree)),
    }


def xgboost_model(trees: list[Tree]) -> str:
    model = {"gbtree_model_param": {"num_trees": str(len(trees)), "num_parallel_tree": "1"},
             "tree_info": [0] * len(trees), "iteration_indptr": list(range(len(trees) + 1)),
             "trees": [xgboost_tree(number, tree) for number, tree in enumerate(trees)]}
    return json.dumps({"version": [2, 1, 0], "learner": {
        "attributes": {}, "feature_names": [], "feature_types": [],
        "learner_model_param": {"base_score": "0", "num_feature": str(FEATURES),
                                "num_class": "0", "num_target": "1", "boost_from_average": "0"},
        "objective": {"name": "reg:squarederror", "reg_loss_param": {}},
        "gradient_booster": {"name": "gbtree", "model": model},
    }})


def lightgbm_tree(number: int, tree: Tree) -> str:
    splits: list[Node] = []
    leaves: list[Node] = []
    places = []  # Splits count up from 0, and leaves down from -1.
    for node in tree:
        places.append(len(splits) if node.left else ~len(leaves))
        (splits if node.left else leaves).append(node)
    fields: dict[str, list[Any]] = {
        "Tree": [number],
        "num_leaves": [len(leaves)],
        "num_cat": [0],
        "split_feature": [node.feature for node in splits],
        "threshold": [node.threshold for node in splits],
        "decision_type": [0] * len(splits),
        "left_child": [places[node.left] for node in splits],
        "right_child": [places[node.left + 1] for node in splits],
        "leaf_value": [node.value for node in leaves],
    }
    return "".join(f"{key}={' '.join(map(str, values))}\n" for key, values in fields.items())


def lightgbm_model(trees: list[Tree]) -> str:
    names = " ".join(f"x{feature}" for feature in range(FEATURES))
    heading = (f"tree\nversion=v4\nnum_class=1\nlabel_index=0\nmax_feature_idx={FEATURES - 1}\n"
               f"objective=regression\nfeature_names={names}\n"
               f"feature_infos={' '.join(['none'] * FEATURES)}\n")
    body = [lightgbm_tree(number, tree) for number, tree in enumerate(trees)]
    return "\n\n".join([heading, *body, "end of trees\n"])


def onnx_scorer(nodes: list[onnx.NodeProto]) -> onnx.ModelProto:
    """The model of nodes that turn "rows" into "margins"."""
    rows, margins = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, width])
                     for name, width in (("rows", FEATURES), ("margins", 1)))
    return helper.make_model(
        helper.make_graph(nodes, "scorer", [rows], [margins]), ir_version=8,
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)])


def onnx_model(trees: list[Tree]) -> onnx.ModelProto:
    nodes = [(number, index, node)
             for number, tree in enumerate(trees) for index, node in enumerate(tree)]
    leaves = [(number, index, node) for number, index, node in nodes if not node.left]
    ensemble = helper.make_node(
        "TreeEnsembleRegressor", ["rows"], ["margins"], domain="ai.onnx.ml", n_targets=1,
        nodes_treeids=[number for number, _, _ in nodes],
        nodes_nodeids=[index for _, index, _ in nodes],
        nodes_modes=["BRANCH_LEQ" if node.left else "LEAF" for _, _, node in nodes],
        nodes_featureids=[node.feature for _, _, node in nodes],
        nodes_values=[node.threshold for _, _, node in nodes],
        nodes_truenodeids=[node.left for _, _, node in nodes],
        nodes_falsenodeids=[node.left and node.left + 1 for _, _, node in nodes],
        target_treeids=[number for number, _, _ in leaves],
        target_nodeids=[index for _, index, _ in leaves],
        target_ids=[0] * len(leaves),
        target_weights=[node.value for _, _, node in leaves])
    return onnx_scorer([ensemble])


def convert(path: Path) -> None:
    """Writes the three models beside a file of trees that train_bench saved."""
    trees = [[Node(*node) for node in tree] for tree in json.loads(path.read_text())]
    path.with_suffix(".json").write_text(xgboost_model(trees))
    path.with_suffix(".txt").write_text(lightgbm_model(trees))
    onnx.save(onnx_model(trees), path.with_suffix(".onnx"))
