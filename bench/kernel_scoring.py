#!/usr/bin/env python3
"""Prints the tables of docs/export-kernel.md. It needs CAP_BPF and CAP_PERFMON."""

import json
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

from accuracy import DATA, TELLTALE, telltale

CLASSIFIERS = ("oner", "jrip", "part", "j48", "naive-bayes", "bayes-net", "simple-logistic",
               "logistic", "sgd", "smo", "mlp")
EVENTS = ("page-faults,minor-faults,major-faults,context-switches,cpu-migrations,task-clock,"
          "cpu-clock,alignment-faults")
LOOPS = {"benign": "while :; do :; done", "forks": "while :; do /bin/true; done"}
ROWS_OF_EACH_END = 12_000


def export(folder: Path, data: Path, *flags: str) -> tuple[str, str]:
    """Returns the model's inputs, and the sentence of its verification."""
    telltale("train", str(data), "--for", "export", "-o", f"{folder}/model", *flags)
    summary = json.loads(telltale("export", "-m", f"{folder}/model", "--to", "bpf", "-o",
                                  str(folder), "--verify", "--json", str(data)))
    source = (folder / "detector.bpf.c").read_text()
    return re.findall(r"#define INPUTS (\d+)", source)[0], summary["verification"]


def times_ns(sentence: str) -> list[int]:
    return [int(number) for number in re.findall(r"(\d+) ns", sentence)]


def scoring(folder: Path) -> None:
    header, *rows = (DATA / "ransomware/machine-a.csv").read_text().splitlines(keepends=True)
    timed = folder / "ransomware.csv"
    timed.write_text("".join([header, *rows[:ROWS_OF_EACH_END], *rows[-ROWS_OF_EACH_END:]]))
    cases = [(DATA / "cache-attacks/first.csv", f"{kind} --counters 8") for kind in CLASSIFIERS]
    cases += [(DATA / "opcodes/opcodes.csv", f"{kind} --monotonic")
              for kind in ("logistic", "boosted")]
    cases += [(timed, f"{kind} --window 16") for kind in ("jrip", "j48", "logistic")]
    print("| Data | `--kind` | Inputs | A verdict, ns |\n|---|---|--:|--:|")
    for data, flags in cases:
        inputs, sentence = export(folder, data, "--kind", *flags.split())
        print(f"| `{data.name}` | `{flags}` | {inputs} | {times_ns(sentence)[0]} |", flush=True)


def watching(folder: Path) -> None:
    for label, loop in LOOPS.items():
        for run in range(3):
            path = folder / f"runs/{label}/{run}/run.tt"
            path.parent.mkdir(parents=True)
            telltale("record", "-F", "0", "-I", "10", "-e", EVENTS, "--duration", "0.5",
                     "-o", str(path), "--", "sh", "-c", loop)
    print("\n| `--kind` | Counters | Reading, ns | Scoring, ns | Both, ns |\n|---|--:|--:|--:|--:|")
    for kind in ("jrip", "j48", "logistic", "mlp"):
        inputs, _ = export(folder, folder / "runs", "--kind", kind, "--window", "1")
        command = [str(TELLTALE), "watch", "-m", f"{folder}/model", "--bpf", str(folder),
                   "--duration", "1", "--", "sh", "-c", LOOPS["benign"]]
        trials = [times_ns(subprocess.run(command, capture_output=True, text=True).stderr)
                  for _ in range(3)]
        reading, score = (statistics.median(times) for times in zip(*trials))
        print(f"| `{kind}` | {inputs} | {reading} | {score} | {reading + score} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        scoring(Path(scratch))
        watching(Path(scratch))
