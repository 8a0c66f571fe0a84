#!/usr/bin/env python3
"""Prints the tables of docs/export.md. Arguments choose parts: classifiers, equality, others."""

import sys
import tempfile
from typing import Any

from accuracy import DATA, telltale
from botnets import print_table
from studies import lines

FIRST, SECOND = (str(DATA / f"cache-attacks/{name}.csv") for name in ("first", "second"))
RANSOMWARE = str(DATA / "ransomware/machine-a.csv")
OPCODES = str(DATA / "opcodes/opcodes.csv")

# Cycles and area, from Table 4 of Patel, Sasan and Homayoun.
PAPER = {"oner": (1, 1258), "jrip": (4, 1504), "part": (6, 2131), "j48": (9, 1801),
         "naive-bayes": (233, 58177), "bayes-net": (14, 6794), "logistic": (68, 13041),
         "simple-logistic": (22, 4721), "sgd": (34, 2556), "smo": (34, 2556), "mlp": (302, 36252)}
COSTS = {"LUTs": "luts", "Flip-flops": "flip_flops", "DSPs": "dsps", "Levels": "lut_levels",
         "Cycles": "cycles"}


def costs(row: Any) -> list[str]:
    return [f"{row[key]:,}" for key in COSTS.values()]


def classifiers() -> None:
    command = ["compare", FIRST, "--counters", "8", "--kind", ",".join(PAPER)]
    rows = []
    for free, row in zip(lines(*command), lines(*command, "--hardware")):
        cycles, area = PAPER[row["kind"]]
        rows.append([f"`{row['kind']}`", f"{row['balanced_accuracy']:.3f}",
                     f"{free['balanced_accuracy']:.3f}", *costs(row), str(cycles),
                     f"{row['area'] / area:.0%}", f"{row['toggles_per_verdict']:,.0f}"])
    print_table(["Kind", "Accuracy", "Unconstrained", *COSTS, "Paper's cycles", "Of its area",
                 "Toggles"], rows)


def equality() -> None:
    """A difference from the reference makes `--verify` fail, and so this too."""
    events = lines("compare", FIRST, "--counters", "8", "--kind", "oner")[0]["events"]
    kinds = [*PAPER, "extra-trees", "forest", "boosted", "svm", "svm-poly", "lstm",
             "logistic --monotonic", "boosted --monotonic"]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        model = f"{folder}/model"
        for kind in kinds:
            telltale("train", FIRST, "-o", model, "--for", "export", "--events", ",".join(events),
                     "--kind", *kind.split())
            command = ["export", "-m", model, "-o", folder, "--verify"]
            unseen = lines(*command, "--to", "c", SECOND)[0]
            lines(*command, "--to", "verilog", FIRST, SECOND)
            rows.append([f"`{kind}`", str(unseen["precision_bits"]), f"{unseen['agreement']:.2%}"])
            print(rows[-1], file=sys.stderr)
    print_table(["Kind", "Bits", "The model's verdict"], rows)


def others() -> None:
    few = "--counters 32 --rank correlation --kind logistic"
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for data, flags in ((RANSOMWARE, "--kind lstm"), (OPCODES, few),
                            (OPCODES, f"{few} --monotonic")):
            training = [data, "--for", "export", *flags.split()]
            accuracy = lines("eval", *training, "--integer", "--no-audit")[0]["balanced_accuracy"]
            telltale("train", *training, "-o", f"{folder}/model")
            for style in ("parallel", "small"):
                row = lines("export", "-m", f"{folder}/model", "-o", folder, "--to", "verilog",
                            "--style", style, "--cost", "--vectors", "1000", data)[0]
                rows.append([f"`{flags}`", style, f"{accuracy:.3f}", f"{row['agreement']:.2%}",
                             *costs(row), f"{row['toggles_per_verdict']:,.0f}"])
                print(rows[-1], file=sys.stderr)
    print_table(["Flags", "Style", "Accuracy", "The model's verdict", *COSTS, "Toggles"], rows)


if __name__ == "__main__":
    parts = {"classifiers": classifiers, "equality": equality, "others": others}
    for part in sys.argv[1:] or parts:
        parts[part]()
