#!/usr/bin/env python3
"""Prints the tables of docs/classifiers.md: each kind beside Weka's, on the same ARFF folds.

    bench/classifiers.py [KIND...]

Exits 1 if, on evenly balanced data, a kind is more than 0.02 behind Weka.
"""

import csv
import hashlib
import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import weka
from accuracy import DATA, ROOT, telltale

BUILD = ROOT / "build-bench"
FOLDS = 3
MOST_BEHIND = 0.02
# Weka's perceptron takes hours on all thousand opcodes.
MOST_COLUMNS = 40
NOT_CHANNELS = {"run", "program", "label", "time", "batch", "attack", "load"}
TABLES = ["cache-attacks/first.csv", "ransomware/machine-a.csv", "opcodes/opcodes.csv"]


class Run(NamedTuple):
    totals: list[int]
    malicious: bool
    program: str


class Fold(NamedTuple):
    train: Path
    test: Path
    sizes: tuple[int, int]  # The benign and the malicious test rows.


def read_runs(table: str) -> tuple[list[str], list[Run]]:
    """Each run's totals of the commonest channels."""
    lines: dict[str, list[dict[str, str]]] = defaultdict(list)
    with (DATA / table).open() as file:
        reader = csv.DictReader(file)
        for line in reader:
            lines[line["run"]].append(line)
        names = [name for name in reader.fieldnames or [] if name not in NOT_CHANNELS]
    totals = {name: [sum(int(float(line[name] or 0)) for line in run) for run in lines.values()]
              for name in names}
    commonest = sorted(names, key=lambda name: -sum(totals[name]))[:MOST_COLUMNS]
    names = [name for name in names if name in commonest]
    return names, [Run([totals[name][index] for name in names], first["label"] != "benign",
                       first.get("program", first["run"]))
                   for index, (first, *_) in enumerate(lines.values())]


def evenly_balanced(runs: list[Run]) -> list[Run]:
    classes = [[run for run in runs if run.malicious == label] for label in (False, True)]
    draw = random.Random(1)
    kept = [run for members in classes for run in draw.sample(members, min(map(len, classes)))]
    return draw.sample(kept, len(kept))


def write_folds(folder: Path, names: list[str], runs: list[Run]) -> list[Fold]:
    """A program's runs stay together."""
    programs = sorted({run.program for run in runs})
    random.Random(1).shuffle(programs)
    fold_of = {program: index % FOLDS for index, program in enumerate(programs)}
    folds = []
    for fold in range(FOLDS):
        train, test = ([(run.totals, run.malicious) for run in runs
                        if (fold_of[run.program] == fold) == held_out] for held_out in (0, 1))
        malicious = sum(label for _, label in test)
        folds.append(Fold(weka.write_arff(folder / f"train{fold}.arff", names, train),
                          weka.write_arff(folder / f"test{fold}.arff", names, test),
                          (len(test) - malicious, malicious)))
    return folds


def by_weka(kind: str, fold: Fold) -> list[float]:
    """Weka is slow and its answers are fixed, so they are kept, under a hash of the question."""
    question = f"{Path(weka.JAR).resolve()} {weka.CLASSES[kind]}".encode()
    key = hashlib.sha256(question + fold.train.read_bytes() + fold.test.read_bytes())
    kept = BUILD / "weka" / key.hexdigest()
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(weka.run(weka.CLASSES[kind], fold.train, fold.test).right))
    return list(json.loads(kept.read_text()))


def by_learner(kind: str, fold: Fold) -> list[float]:
    command: list[Path | str] = [BUILD / "bench/learner_bench", kind, fold.train, fold.test]
    return list(json.loads(subprocess.check_output(command))["right"])


def by_command(kind: str, fold: Fold) -> list[float]:
    model = str(fold.train.with_suffix(".model"))
    telltale("train", str(fold.train), "-o", model, "--kind", kind)
    result = json.loads(telltale("eval", "-m", model, str(fold.test), "--json"))
    return [(1 - result["false_positive_rate"]) * fold.sizes[0], result["recall"] * fold.sizes[1]]


def accuracies(side: Callable[[str, Fold], list[float]], kind: str,
               folds: list[Fold]) -> tuple[float, float]:
    """Plain and balanced, pooled over the folds."""
    right = [sum(counts) for counts in zip(*(side(kind, fold) for fold in folds))]
    sizes = [sum(counts) for counts in zip(*(fold.sizes for fold in folds))]
    return sum(right) / sum(sizes), (right[0] / sizes[0] + right[1] / sizes[1]) / 2


def compare(kinds: list[str], names: list[str], runs: list[Run]) -> dict[str, list[list[float]]]:
    """For each kind, the plain and the balanced accuracies of the three sides."""
    with tempfile.TemporaryDirectory() as folder:
        folds = write_folds(Path(folder), names, runs)
        return {kind: list(map(list, zip(*(accuracies(side, kind, folds)
                                           for side in (by_weka, by_learner, by_command)))))
                for kind in kinds}


def cell(figures: list[float]) -> str:
    return " / ".join(f"**{figure:.3f}**" if figure < figures[0] - MOST_BEHIND else f"{figure:.3f}"
                      for figure in figures)


def main() -> int:
    kinds = sys.argv[1:] or list(weka.CLASSES)
    all_met = True
    for table in TABLES:
        names, runs = read_runs(table)
        whole, even = (compare(kinds, names, some) for some in (runs, evenly_balanced(runs)))
        malicious = sum(run.malicious for run in runs) / len(runs)
        print(f"\n`{table}`: {len(runs):,} runs, {malicious:.0%} malicious, {len(names)} columns\n"
              "\n| Kind | Accuracy | Balanced accuracy | Accuracy on even classes |"
              "\n|---|---|---|---|")
        for kind in kinds:
            cells = map(cell, (*whole[kind], even[kind][0]))
            print(f"| `{kind}` | {' | '.join(cells)} |", flush=True)
            all_met &= min(even[kind][0]) >= even[kind][0][0] - MOST_BEHIND
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
