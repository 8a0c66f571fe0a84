"""Measures how well `telltale explain` finds planted sequences in a simulated processor's traces.

    python3 bench/localization.py [--telltale build/telltale] [--kinds lstm tree] [--cases 100]

Models learn from run labels alone. The cases are runs of other simulated programs. A case that the
model calls benign is still explained, and counts like any other.
"""

import argparse
import csv
import json
import random
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import simulated_cpu
from weka import children_cpu_s

# A span is right if it overlaps the planted one, and is at most this many times as long.
LONGEST_SPAN = 2

Finding = dict[str, Any]


@dataclass(frozen=True)
class Case:
    path: Path
    signal: str
    cycles: range


def read_cases(folder: Path) -> list[Case]:
    with (folder / "truth.csv").open() as truth:
        return [Case(folder / row["run"], row["signal"],
                     range(int(row["first_cycle"]), int(row["end_cycle"])))
                for row in csv.DictReader(truth)]


def cycles_of(place: Finding) -> range:
    return range(*(round(place[edge] * 1e9 / simulated_cpu.PERIOD_NS)
                   for edge in ("start_s", "end_s")))


def top(finding: Finding, key: str, count: int) -> list[range]:
    return [cycles_of(place) for place in finding.get(key, [])[:count]]


def top_signals(finding: Finding, count: int) -> list[str]:
    return [reason["feature"] for reason in finding["reasons"][:count]]


def overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def has_right_span(case: Case, finding: Finding) -> bool:
    return any(overlap(span, case.cycles) and len(span) <= LONGEST_SPAN * len(case.cycles)
               for span in top(finding, "where", 1))


def same_spans(one: Finding, other: Finding) -> bool:
    ours, theirs = top(one, "where", 3), top(other, "where", 3)
    return len(ours) == len(theirs) > 0 and all(map(overlap, ours, theirs))


def frozen(vcd: str, cycles: set[int]) -> str:
    """The dump with every signal standing still in those cycles, and catching up afterwards."""
    header, *times = vcd.split("\n#")
    postponed: list[str] = []
    for cycle in range(1, len(times) // 2):
        stamp, edge, *changes = times[2 * cycle].split("\n")
        due, postponed = ([], postponed + changes) if cycle in cycles else (postponed + changes, [])
        times[2 * cycle] = "\n".join([stamp, edge, *due])
    return "\n#".join([header, *times])


class Detector:
    def __init__(self, telltale: str, kind: str, training: Path) -> None:
        self.telltale = telltale
        self.model = training / f"{kind}.model"
        if not self.model.exists():
            subprocess.run([telltale, "train", str(training / "manifest.csv"), "--kind", kind,
                            "-o", str(self.model)], check=True, capture_output=True)

    def ask(self, command: str, paths: list[Path], *flags: str) -> list[Finding]:
        done = subprocess.run([self.telltale, command, "-m", str(self.model), "--json", *flags,
                               *map(str, paths)], capture_output=True, text=True, check=False)
        if done.returncode > 1:
            raise RuntimeError(done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def losses_by_editing(self, cases: list[Case], findings: list[Finding]) -> tuple[float, float]:
        """The mean fall of `scan`'s score with the first span frozen, and with a random one."""
        draw = random.Random(1)
        paths = []
        for case, finding in zip(cases, findings):
            vcd = case.path.read_text()
            span = (top(finding, "where", 1) or [range(0)])[0]
            start = draw.randrange(vcd.count("\n#") // 2 - len(span) + 1)
            for name, cycles in (("top", span), ("random", range(start, start + len(span)))):
                paths.append(case.path.with_suffix(f".{name}.vcd"))
                paths[-1].write_text(frozen(vcd, set(cycles)))
        scores = [finding["score"] for finding in self.ask("scan", paths)]
        before = statistics.mean(finding["score"] for finding in findings)
        return before - statistics.mean(scores[::2]), before - statistics.mean(scores[1::2])


def measure(detector: Detector, cases: list[Case], flags: list[str]) -> dict[str, str]:
    paths = [case.path for case in cases]
    began = children_cpu_s()
    found = detector.ask("explain", paths, "--seed", "1", *flags)
    seconds = (children_cpu_s() - began) / len(cases)
    pairs = list(zip(found, detector.ask("explain", paths, "--seed", "2", *flags)))
    spans = list(map(has_right_span, cases, found))
    signals = [top_signals(finding, 1) == [case.signal] for case, finding in zip(cases, found)]
    shares = {
        "Called malicious": [finding["verdict"] == "malicious" for finding in found],
        "Right span first": spans,
        "Right signal first": signals,
        "Both": [span and signal for span, signal in zip(spans, signals)],
        "Seeds agree on spans": [same_spans(*pair) for pair in pairs],
        "Seeds agree on signals": [top_signals(a, 3) == top_signals(b, 3) for a, b in pairs],
        "Seeds agree on cycles": [set(top(a, "steps", 3)) == set(top(b, "steps", 3))
                                  for a, b in pairs]}
    masked = (statistics.mean(finding.get("masking", {}).get(key, 0) for finding in found)
              for key in ("top_ranked", "at_random"))
    dropped, made = (sum(finding[key] for finding in found)
                     for key in ("outliers", "perturbations"))
    return {name: f"{statistics.mean(hits):.0%}" for name, hits in shares.items()} | {
        "Log-odds lost by masking: top, random": "{:.2f}, {:.2f}".format(*masked),
        "Score lost by editing: top, random":
            "{:.2f}, {:.2f}".format(*detector.losses_by_editing(cases, found)),
        "Perturbations dropped": f"{dropped / made:.1%}",
        "CPU seconds a case": f"{seconds:.2f}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--telltale", default="build/telltale")
    parser.add_argument("--kinds", nargs="+", default=["lstm", "tree"])
    parser.add_argument("--runs", type=int, default=200, help="to train on")
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--cycles", type=int, default=4096)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="keep the traces and models here, and reuse those that it has")
    arguments = parser.parse_args()
    columns = {}
    with tempfile.TemporaryDirectory() as name:
        training, unseen = (Path(arguments.keep or name, part) for part in ("training", "unseen"))
        for folder, runs, seed in ((training, arguments.runs, arguments.seed),
                                   (unseen, 2 * arguments.cases, arguments.seed + 1)):
            if not folder.exists():
                simulated_cpu.write_data(folder, runs, arguments.cycles, seed,
                                         registers=len(simulated_cpu.REGISTERS))
        cases = read_cases(unseen)
        benign = sorted(set(unseen.glob("*[0-9].vcd")) - {case.path for case in cases})
        for kind in arguments.kinds:
            detector = Detector(arguments.telltale, kind, training)
            alarms = [finding["verdict"] != "benign" for finding in detector.ask("scan", benign)]
            for flags in (list[str](), ["--keep-outliers"]):
                columns[" ".join([kind, *flags])] = {
                    "False alarms": f"{statistics.mean(alarms):.0%}",
                    **measure(detector, cases, flags)}
    print("| Simulated | " + " | ".join(f"`{heading}`" for heading in columns) + " |")
    print("|---" * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        print(f"| {row} | " + " | ".join(column[row] for column in columns.values()) + " |")


if __name__ == "__main__":
    main()
