#!/usr/bin/env python3
"""Prints the tables of docs/side-channels.md: `telltale eval` on real counts of cache attacks."""

import bisect
import csv
import itertools
import json
import statistics
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from accuracy import DATA, telltale

KINDS = ["svm", "svm-poly", "svm-linear", ""]
FIGURES = ["auc", "balanced_accuracy", "recall", "false_positive_rate"]
MISS_RATIO_THRESHOLD = 0.7

Row = dict[str, str]
# Whether a case is malicious, its cache misses, and its cache accesses.
Case = tuple[bool, float, float]


def read_table(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def write_table(path: Path, rows: list[Row], without: Sequence[str] = ()) -> Path:
    with path.open("w", newline="") as file:
        names = [name for name in rows[0] if name not in without]
        writer = csv.DictWriter(file, names, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def table_cases(rows: list[Row], misses: str, accesses: str) -> list[Case]:
    """One for each run."""
    runs = (list(run) for _, run in itertools.groupby(rows, lambda row: row["run"]))
    return [(run[0]["label"] != "benign", sum(float(row[misses]) for row in run),
             sum(float(row[accesses]) for row in run)) for run in runs]


def host_cases(manifest: Path) -> list[Case]:
    """Intel's architectural events r412e and r4f2e are last-level misses and references."""
    cases = []
    for row in read_table(manifest):
        reading = json.loads(telltale("inspect", str(manifest.parent / row["path"]), "--json"))
        channels = reading["runs"][0]["channels"]
        cases.append((row["label"] != "benign", channels["r412e"]["total"],
                      channels["r4f2e"]["total"]))
    return cases


def threshold_figures(cases: list[Case]) -> list[float]:
    benign, malicious = (sorted(misses / max(accesses, 1) for label, misses, accesses in cases
                                if label == wanted) for wanted in (False, True))
    auc = statistics.mean((bisect.bisect_left(benign, ratio) + bisect.bisect_right(benign, ratio))
                          / 2 / len(benign) for ratio in malicious)
    recall, false_positives = (statistics.fmean(ratio > MISS_RATIO_THRESHOLD for ratio in ratios)
                               for ratios in (malicious, benign))
    return [auc, (recall + 1 - false_positives) / 2, recall, false_positives]


def print_row(name: str, figures: Iterable[float], auc_range: str = "") -> None:
    print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} | {auc_range} |",
          flush=True)


def compare(title: str, data: Path, split: str, cases: list[Case],
            seeds: Sequence[int] = (1, 2, 3)) -> None:
    print(f"\n### {title}\n\n| Detector | AUC | Balanced accuracy | Recall | False positives "
          "| AUC over seeds |\n|---|---|---|---|---|---|")
    print_row(f"miss ratio over {MISS_RATIO_THRESHOLD}", threshold_figures(cases))
    for kind in KINDS:
        flags = ["--json", "--split", split, *(["--kind", kind] if kind else [])]
        results = [json.loads(telltale("eval", str(data), *flags, "--seed", str(seed)))
                   for seed in seeds]
        aucs = [result["auc"] for result in results]
        print_row(f"`{kind}`" if kind else "no `--kind`",
                  (statistics.mean(result[key] for result in results) for key in FIGURES),
                  f"{min(aucs):.3f} to {max(aucs):.3f}" if len(seeds) > 1 else "")


def is_busy(row: Row) -> bool:
    return float(row["PAPI_TOT_INS"]) > 0


def stretches(rows: list[Row], length: int, skipped: int) -> list[Row]:
    """Makes a run of every `length` samples that are not all idle, after a run's first few."""
    result = []
    for name, group in itertools.groupby(rows, lambda row: row["run"]):
        run = list(group)
        for first in range(skipped, len(run) - length + 1, length):
            stretch = run[first:first + length]
            if any(map(is_busy, stretch)):
                result += [{**row, "run": f"{name}#{first}"} for row in stretch]
    return result


def spectre_processes(folder: Path) -> None:
    path = DATA / "spectre/processes.csv"
    events = "PAPI_L3_TCM", "PAPI_L3_TCA"
    rows = read_table(path)
    busy = [{**row, "run": str(number)} for number, row in enumerate(rows) if is_busy(row)]
    samples = write_table(folder / "samples.csv", busy, without=["time"])
    compare("Samples, at random", samples, "run", table_cases(busy, *events))
    compare("Samples, by program", samples, "program", table_cases(busy, *events))
    compare("Runs, by program", path, "program", table_cases(rows, *events))
    # Neither the length of a run nor how its recording began can give these away.
    for seconds in (50, 10):
        cut = stretches(rows, length=10 * seconds, skipped=50)
        compare(f"Stretches of {seconds} s, by program", write_table(folder / "cut.csv", cut),
                "program", table_cases(cut, *events))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        spectre_processes(Path(folder))
    attacks, host = DATA / "cache-attacks/first.csv", DATA / "spectre/host.csv"
    compare("Cache attacks, each held out", attacks, "attack",
            table_cases(read_table(attacks), "cache-misses", "cache-references"), seeds=[1])
    compare("Whole host, each load held out", host, "load", host_cases(host))


if __name__ == "__main__":
    main()
