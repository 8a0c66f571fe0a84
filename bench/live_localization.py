#!/usr/bin/env python3
"""Measures where `explain` puts a stand-in routine that a real program calls at logged times.

Only forms that the built-in model never saw are used. For docs/live-results.md.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from catalogue import ROOT, TELLTALE, Workload, workloads  # noqa: E402

Span = tuple[float, float]
LIBRARIES = ("sqlite", "zlib", "zstd")
PACKAGES = ("libsqlite3-dev", "zlib1g-dev", "libzstd-dev")
RECORDERS = {"record": ["record", "-o"], "scan --record": ["scan", "--record"]}
OUTLIERS: dict[str, list[str]] = {"dropped": [], "kept": ["--keep-outliers"]}
# A span is right if what it shares with one call is this much of what the two cover together.
LEAST_OVERLAP = 0.5
COLUMNS = ("cases", "malicious", "right span first", "right function first", "all three")


def function_of(form: Workload) -> str:
    return form.name.replace("-", "_")


def build(form: Workload, folder: Path) -> Path:
    harness = ROOT / "workloads/harness"
    subprocess.run(["cc", "-O2", "-g", "-D_GNU_SOURCE", "-pthread", f"-I{harness}",
                    "-o", folder / form.name, ROOT / f"workloads/standins/{function_of(form)}.c",
                    ROOT / "workloads/host/host.c", harness / "support.c", harness / "loopback.c",
                    harness / "listener.c", "-lsqlite3", "-lz", "-lzstd"], check=True)
    return folder / form.name


def record(recorder: str, command: list[str], path: Path) -> list[Span]:
    """The calls that the program logged, in the recording's time."""
    log = path.with_suffix(".calls")
    if not log.exists():
        result = subprocess.run([TELLTALE, *RECORDERS[recorder], path, "--", *command],
                                capture_output=True, text=True)
        if result.returncode == 2:
            sys.exit(result.stderr)
        log.write_text(result.stderr)
    with open(path) as file:
        origin_ns = json.loads(file.readline())["monotonic_start_ns"]
    calls = [line.split() for line in log.read_text().splitlines() if line[:1].isdigit()]
    return [((int(start) - origin_ns) / 1e9, (int(end) - origin_ns) / 1e9) for start, end in calls]


def overlap(a: Span, b: Span) -> float:
    return (min(a[1], b[1]) - max(a[0], b[0])) / (max(a[1], b[1]) - min(a[0], b[0]))


def explain(path: Path, *flags: str) -> Any:
    return json.loads(subprocess.run([TELLTALE, "explain", "--json", *flags, path],
                                     capture_output=True, check=True).stdout)


def judge(path: Path, calls: list[Span], form: Workload) -> list[bool]:
    """A value for each of `COLUMNS`."""
    found = explain(path)
    place = found.get("where", [{}])[0]
    span = (place.get("start_s", 0), place.get("end_s", 0))
    named = (place, found.get("functions", [{}])[0])
    # A scanner's routine connects through a helper of the stand-ins, which nothing else calls.
    function = "connect_to" if form.label == "scanning" else function_of(form)
    right = [found["verdict"] == "malicious",
             any(overlap(span, call) >= LEAST_OVERLAP for call in calls),
             all(one.get("symbol", "").startswith(function) for one in named)]
    if not all(right):
        print(f"{path.stem}: {found['verdict']}, {place.get('symbol')} in {span}; called {calls}",
              file=sys.stderr)
    return [True, *right, all(right)]


def top_three(found: Any, key: str, field: str) -> list[object]:
    return [one.get(field) for one in found.get(key, [])[:3]]


def print_stability(paths: dict[str, list[Path]]) -> None:
    print("\n| Recorded by | Outliers | Seeds agree on spans | on functions | on channels "
          "| Log-odds lost by masking: top, random |\n" + "|---" * 6 + "|")
    for recorder, title in product(paths, OUTLIERS):
        pairs = [[explain(path, "--seed", seed, *OUTLIERS[title]) for seed in "12"]
                 for path in paths[recorder]]
        agreed = (mean(top_three(a, *key) == top_three(b, *key) for a, b in pairs)
                  for key in (("where", "start_s"), ("functions", "symbol"), ("signals", "name")))
        lost = (mean(a.get("masking", {}).get(key, 0) for a, _ in pairs)
                for key in ("top_ranked", "at_random"))
        print("| `{}` | {} | {:.0%} | {:.0%} | {:.0%} | {:.0f}, {:.0f} |".format(
            recorder, title, *agreed, *lost))


def measure(folder: Path, repeats: int, first_seed: int) -> None:
    # Generated code has no name to check.
    forms = [one for one in workloads() if one.held_out and "generated" not in one.name
             and one.label in ("cache-timing", "scanning", "flooding")]
    programs = {form.name: build(form, folder) for form in forms}
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    paths: dict[str, list[Path]] = defaultdict(list)
    cases = product(RECORDERS, forms, LIBRARIES, range(repeats))
    for seed, (recorder, form, library, _) in enumerate(cases, first_seed):
        path = folder / f"{form.name}-{library}-{seed}.tt"
        paths[recorder].append(path)
        calls = record(recorder, [str(programs[form.name]), library, str(seed)], path)
        outcomes = dict(zip(COLUMNS, judge(path, calls, form)))
        for row in ((form.label, f"`{recorder}`"), ("all", "either")):
            tallies[row].update({column: int(right) for column, right in outcomes.items()})
    print(f"| Routine | Recorded by | {' | '.join(COLUMNS)} |\n|---|---{'|---' * len(COLUMNS)}|")
    for row in sorted(tallies, key=lambda row: (row[0] == "all", row)):
        print(f"| {' | '.join([*row, *(str(tallies[row][column]) for column in COLUMNS)])} |")
    print_stability(paths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=2, help="of each form, library and recorder")
    parser.add_argument("--seed", type=int, default=1, help="of the first case")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="keep the recordings here, and reuse those that it has")
    arguments = parser.parse_args()
    subprocess.run([ROOT / "scripts/install-packages", *PACKAGES], check=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        measure(folder, arguments.repeats, arguments.seed)


if __name__ == "__main__":
    main()
