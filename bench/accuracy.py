#!/usr/bin/env python3
"""Prints the table of docs/accuracy.md: `telltale eval` on the shared data, over five seeds."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TELLTALE = os.environ.get("TELLTALE", str(ROOT / "build/telltale"))
DATA = ROOT / os.environ.get("TELLTALE_SHARED", "../shared") / "data"
SEEDS = range(1, 6)

# Each data set with its flags, and the balanced accuracy of the tuned peers where it is known.
ROWS: list[tuple[str, str, str]] = [
    ("zynq-botnets/hpc.csv", "--split run", "0.989"),
    ("ransomware/machine-a.csv", "", "0.974"),
    ("ransomware/machine-b.csv", "", "0.995"),
    ("opcodes/opcodes.csv", "", "0.890"),
    ("cache-attacks/first.csv", "", "0.940"),
    ("zynq-botnets/hpc.csv", "--split family", ""),
    ("ransomware/machine-a.csv", "--split batch", ""),
    ("ransomware/machine-b.csv", "--split batch", ""),
    ("zynq-botnets/hpc.csv", "--split run --for live", ""),
    ("ransomware/machine-a.csv", "--for live", ""),
    ("ransomware/machine-b.csv", "--for live", ""),
]


def telltale(*words: str) -> str:
    return subprocess.run([TELLTALE, *words], check=True, capture_output=True, text=True).stdout


def training_seconds(data: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        telltale("train", data, "-o", f"{folder}/model")
        return time.monotonic() - start


def main() -> None:
    print("| Data | Flags | Balanced accuracy | Tuned peers | Recall | False positives | AUC "
          "| `train` |\n|---|---|---|---|---|---|---|---|")
    for name, flags, peers in ROWS:
        data = str(DATA / name)
        results = [json.loads(telltale("eval", data, "--json", "--seed", str(seed), *flags.split()))
                   for seed in SEEDS]
        accuracy, recall, false_positives, auc = (
            f"{statistics.mean(result[key] for result in results):.3f}"
            for key in ("balanced_accuracy", "recall", "false_positive_rate", "auc"))
        cells = [f"`{name}`", flags and f"`{flags}`", accuracy, peers, recall, false_positives, auc,
                 peers and f"{training_seconds(data):.1f} s"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
