#!/usr/bin/env python3
"""Prints the tables of docs/studies.md, from the command on the shared data."""

import csv
import itertools
import json
import statistics
import tempfile
import time
from typing import Any

from accuracy import DATA, telltale

BUDGETS = "all,8,4,2,1"
MOVING_MEAN_ROWS = 25  # Five seconds.


def lines(*words: str) -> list[Any]:
    return [json.loads(line) for line in telltale(*words, "--json").splitlines()]


def counters() -> None:
    data = str(DATA / "cache-attacks/first.csv")
    print(f"| Events | `--rank` | {BUDGETS.replace(',', ' | ')} | The four |\n" + "|---" * 8 + "|")
    for ignored, rank in itertools.product(("", "cycles,instructions"), ("forward", "correlation")):
        flags = ["--rank", rank] + (["--ignore", ignored] if ignored else [])
        rows = lines("compare", data, "--kind", "extra-trees", "--counters", BUDGETS, *flags)
        cells = [f"without {ignored}" if ignored else "all twelve", f"`{rank}`",
                 *(f"{row['balanced_accuracy']:.3f}" for row in rows), ", ".join(rows[2]["events"])]
        print(f"| {' | '.join(cells)} |", flush=True)


def moving_mean_auc(path: str) -> float:
    with open(path, newline="") as file:
        rows = list(csv.DictReader(file))
    values = [float(row["current_ma"]) for row in rows]
    means = [statistics.fmean(values[max(0, i + 1 - MOVING_MEAN_ROWS):i + 1])
             for i in range(len(rows))]
    ranked = sorted(zip(means, (row["label"] != "benign" for row in rows)))
    benign = malicious = 0
    wins = 0.0
    for _, tied in itertools.groupby(ranked, key=lambda pair: pair[0]):
        labels = [label for _, label in tied]
        wins += labels.count(True) * (benign + labels.count(False) / 2)
        benign += labels.count(False)
        malicious += labels.count(True)
    return wins / (benign * malicious)


def benign_only() -> None:
    print("\n| Device | AUC | 5 s moving mean | Attacks with an alarm | False alarms |\n"
          + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for device in (1, 2, 3):
            normal, test = (str(DATA / f"power/device{device}-{part}.csv")
                            for part in ("six-hours", "password"))
            telltale("train", normal, "--benign-only", "-o", f"{folder}/model")
            result = lines("eval", "-m", f"{folder}/model", test)[0]
            print(f"| {device} | {result['auc']:.3f} | {moving_mean_auc(test):.3f} | "
                  f"{result['attacks_detected']} of {result['attacks']} | "
                  f"{result['false_alarms']} in {result['benign_s']:.0f} s |", flush=True)


def comparison() -> None:
    start = time.monotonic()
    rows = lines("compare", str(DATA / "ransomware/machine-a.csv"))
    seconds = time.monotonic() - start
    budgets = list(dict.fromkeys(row["counters"] for row in rows))
    print(f"\n| Kind | {' | '.join(map(str, budgets))} | Scoring | Size |\n"
          + "|---" * (len(budgets) + 3) + "|")
    for first in (row for row in rows if row["counters"] == budgets[0]):
        cells = [f"{row['balanced_accuracy']:.3f}" for row in rows if row["kind"] == first["kind"]]
        print(f"| `{first['kind']}` | {' | '.join(cells)} | {first['score_ns']:.0f} ns | "
              f"{first['model_bytes'] / 1e3:.1f} kB |")
    print(f"\nIt took {seconds:.0f} s.")


if __name__ == "__main__":
    counters()
    benign_only()
    comparison()
