#!/usr/bin/env python3
"""Prints the tables of docs/botnets.md: Pan, Sheldon and Mishra's figures beside Telltale's."""

import csv
import functools
import json
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

from accuracy import DATA, TELLTALE, telltale

FOLDER = DATA / "zynq-botnets"
SEEDS = (1, 2, 3)
FAMILIES = ("bashlite", "mirai", "pnscan")
SOURCES = {"counters": "hpc.csv", "registers": "etb.csv"}

# The paper's Tables I and II: accuracy, false positives and false negatives, in percent. The last
# of a row is the mean of the families.
PAPER = {
    ("tree", "counters"):
        ("80.3, 9.5, 10.2", "69.8, 16.4, 13.8", "87.7, 6.0, 6.3", "79.3, 10.6, 10.1"),
    ("tree", "registers"):
        ("84.7, 7.3, 8.0", "71.2, 10.4, 18.4", "89.8, 5.4, 4.8", "81.9, 7.7, 10.4"),
    ("lstm", "counters"):
        ("89.1, 3.7, 7.2", "72.6, 12.9, 14.5", "86.1, 11.0, 2.9", "82.6, 9.2, 8.2"),
    ("lstm", "registers"):
        ("94.1, 1.3, 4.6", "81.2, 11.1, 7.7", "96.2, 2.3, 1.5", "90.5, 4.9, 4.6"),
}
# Its Table III, and the flags that give each method here.
PAPER_AUC = {
    "Tree": ("tree", ("0.940", "0.945", "0.969")),
    "LSTM": ("lstm", ("0.984", "0.980", "0.994")),
    "PREEMPT forest": ("forest --window 1", ("0.924", "0.941", "0.961")),
    "PREEMPT tree": ("tree --window 1", ("0.882", "0.786", "0.921")),
}
# Its Table IV: seconds to train and to test.
PAPER_SECONDS = {("tree", "counters"): "17.9, 2.7", ("tree", "registers"): "34.6, 4.1",
                 ("lstm", "counters"): "104.5, 44.3", ("lstm", "registers"): "226.3, 55.4"}


def write_manifest(source: str, family: str, path: Path) -> None:
    """The benign runs, and those of one family, or of all."""
    with (FOLDER / SOURCES[source]).open(newline="") as listing, path.open("w", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(["path", "label"])
        writer.writerows([(FOLDER / row["path"]).resolve(), row["label"]]
                         for row in csv.DictReader(listing)
                         if row["label"] == "benign" or family in (row["family"], "all"))


@functools.cache
def evaluate(kind: str, source: str, family: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder, "runs.csv")
        write_manifest(source, family, manifest)
        results = [json.loads(telltale("eval", str(manifest), "--json", "--no-audit", "--seed",
                                       str(seed), "--kind", *kind.split())) for seed in SEEDS]
    return {key: statistics.mean(result[key] for result in results)
            for key in ("benign", "malicious", "recall", "false_positive_rate", "auc")}


def percentages(result: dict[str, float]) -> str:
    runs = result["benign"] + result["malicious"]
    false_positives = 100 * result["false_positive_rate"] * result["benign"] / runs
    misses = 100 * (1 - result["recall"]) * result["malicious"] / runs
    return f"{100 - false_positives - misses:.1f}, {false_positives:.1f}, {misses:.1f}"


def processor_seconds(*words: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    if subprocess.run([TELLTALE, *words], capture_output=True).returncode not in (0, 1, 3):
        raise RuntimeError(f"telltale {words[0]} failed")
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def main() -> None:
    print_table(
        ["Source", "Family", "Paper's tree", "`tree`", "`id3` (unpruned)", "Paper's LSTM",
         "`lstm`"],
        [[source, family, PAPER["tree", source][i],
          *(percentages(evaluate(kind, source, family)) for kind in ("tree", "id3")),
          PAPER["lstm", source][i], percentages(evaluate("lstm", source, family))]
         for source in SOURCES for i, family in enumerate((*FAMILIES, "all"))])
    print_table(
        ["Method", *FAMILIES],
        [[method, *(" / ".join([paper[i], *(f"{evaluate(kind, source, family)['auc']:.3f}"
                                            for source in SOURCES)])
                    for i, family in enumerate(FAMILIES))]
         for method, (kind, paper) in PAPER_AUC.items()])
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for (kind, source), paper in PAPER_SECONDS.items():
            data, model = str(FOLDER / SOURCES[source]), f"{folder}/model"
            training = processor_seconds("train", data, "--kind", kind, "-o", model)
            testing = processor_seconds("scan", "-m", model, data)
            rows.append([f"`{kind}`", source, paper, f"{training:.2f}, {testing:.2f}"])
    print_table(["Kind", "Source", "Paper", "Telltale"], rows)


if __name__ == "__main__":
    main()
