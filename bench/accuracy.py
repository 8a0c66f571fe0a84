#!/usr/bin/env python3
"""Prints the table of docs/accuracy.md: `telltale eval` on the shared data, over five seeds.

Arguments choose the rows whose data or flags contain one of them.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TELLTALE = os.environ.get("TELLTALE", str(ROOT / "build/telltale"))
DATA = ROOT / os.environ.get("TELLTALE_SHARED", "../shared") / "data"
SEEDS = range(1, 6)

# Not a flag of `eval`: a model that was trained on this data set is tested on the row's.
TRAINED_ON = "trained on "

# Each data set with its flags, and the balanced accuracy of the tuned peers where it is known.
ROWS: list[tuple[str, str, str]] = [
    ("zynq-botnets/hpc.csv", "--split run", "0.989"),
    ("ransomware/machine-a.csv", "", "0.974"),
    ("ransomware/machine-b.csv", "", "0.995"),
    ("opcodes/opcodes.csv", "", "0.890"),
    ("cache-attacks/first.csv", "", "0.940"),
    ("ransomware/machine-a.csv", "--split batch", ""),
    ("ransomware/machine-b.csv", "--split batch", ""),
    ("cache-attacks/second.csv", TRAINED_ON + "cache-attacks/first.csv", ""),
    ("zynq-botnets/hpc.csv", "--split family", ""),
    ("zynq-botnets/hpc.csv", "--split run --for live", ""),
    ("ransomware/machine-a.csv", "--for live", ""),
    ("ransomware/machine-b.csv", "--for live", ""),
]


def telltale(*words: str) -> str:
    return subprocess.run([TELLTALE, *words], check=True, capture_output=True, text=True).stdout


def training_seconds(data: str) -> float:
    """Of processor time, over all threads."""
    def used() -> float:
        return os.times().children_user + os.times().children_system

    with tempfile.TemporaryDirectory() as folder:
        start = used()
        telltale("train", data, "-o", f"{folder}/model")
        return used() - start


def figures(data: str, flags: str, seed: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        words = flags.split()
        if flags.startswith(TRAINED_ON):
            telltale("train", str(DATA / words[-1]), "--seed", str(seed), "-o", f"{folder}/model")
            words = ["-m", f"{folder}/model"]
        else:
            words += ["--seed", str(seed)]
        found: dict[str, float] = json.loads(telltale("eval", data, "--json", *words))
        return found


def main() -> None:
    print("| Data | Flags | Balanced accuracy | Tuned peers | Recall | False positives | AUC "
          "| `train` |\n|---|---|---|---|---|---|---|---|")
    for name, flags, peers in ROWS:
        if sys.argv[1:] and not any(wanted in f"{name} {flags}" for wanted in sys.argv[1:]):
            continue
        data = str(DATA / name)
        results = [figures(data, flags, seed) for seed in SEEDS]
        accuracy, recall, false_positives, auc = (
            f"{statistics.mean(result[key] for result in results):.3f}"
            for key in ("balanced_accuracy", "recall", "false_positive_rate", "auc"))
        cells = [f"`{name}`", f"`{flags}`" if flags.startswith("--") else flags,
                 accuracy, peers, recall, false_positives, auc,
                 peers and f"{training_seconds(data):.1f} s"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
