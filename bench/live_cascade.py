#!/usr/bin/env python3
"""Measures a first stage alone, and with a trace of registers to confirm or deny its alarms.

Every workload is recorded live, and `eval` holds out whole programs. For docs/live-results.md.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from catalogue import TELLTALE, prepare, workloads  # noqa: E402
from learn_model import ACTIVITIES, NOT_EVIDENCE, Take, record  # noqa: E402

SECONDS = 0.3
COUNTERS = "task-clock,context-switches,page-faults,minor-faults,cpu-migrations"
# How to record for each first stage, and how to train it.
STAGES: dict[str, tuple[list[str], list[str]]] = {
    "counters": (["-e", COUNTERS, "-I", "20"], ["--events", COUNTERS]),
    "instruction-mix": ([], ["--not-evidence", ",".join(NOT_EVIDENCE)])}


def takes_of(stage: str, folder: Path) -> list[Take]:
    """Two builds of each malicious form, one of each benign form, and every packaged program."""
    takes = []
    for workload in workloads():
        label = "benign" if workload.label in ACTIVITIES else workload.label
        builds = ("-O2",) if label == "benign" else ("-O0", "-O2")
        takes += [Take(folder / f"{name}.{stage}.tt", label, workload.name, "",
                       ["--registers", *STAGES[stage][0]], command)
                  for name, command in workload.commands(folder / "inputs", SECONDS).items()
                  if workload.source == "package" or name.endswith(builds)]
    return takes


def record_all(stage: str, folder: Path) -> Path:
    takes = takes_of(stage, folder)
    # In the catalogue's order, a change in the host's load would give the label away.
    made = {take.path for take in random.Random(1).sample(takes, len(takes)) if record(take)}
    manifest = folder / f"{stage}.csv"
    with open(manifest, "w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["path", "label", "program"])
        rows.writerows([take.path, take.label, take.program] for take in takes if take.path in made)
    return manifest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="+", choices=STAGES)
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="keep the recordings here, and reuse those that it has")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        prepare(workloads(), folder / "inputs")
        print("| First stage | Mode | Recall | False positive rate |\n|---|---|---|---|")
        for stage in arguments.stages:
            manifest = record_all(stage, folder)
            for mode in ("counters", "both"):
                figures = json.loads(subprocess.run(
                    [TELLTALE, "eval", manifest, "--json", "--no-audit", "--for", "live",
                     "--kind", "boosted", "--mode", mode, *STAGES[stage][1]],
                    stdout=subprocess.PIPE, check=True).stdout)
                print(f"| {stage} | {mode} | {figures['recall']:.3f} "
                      f"| {figures['false_positive_rate']:.3f} |", flush=True)


if __name__ == "__main__":
    main()
