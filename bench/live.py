#!/usr/bin/env python3
"""Measures the live detector, for docs/live-results.md. Only held-out workloads are used."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from catalogue import TELLTALE, Workload, prepare, workloads  # noqa: E402

Finding = dict[str, Any]
AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
USERS: dict[str, list[str]] = {"root": [], "ordinary user": AS_NOBODY}
OTHER_OUTCOMES = ("activity", "other activity", "unknown")
BUSY_LOOP = ["sh", "-c", "while :; do :; done"]


def held_out(*sources: str) -> list[Workload]:
    return [one for one in workloads() if one.held_out and one.source in sources]


def findings(verb: str, command: list[str], user: list[str]) -> list[Finding]:
    result = subprocess.run([*user, TELLTALE, verb, "--json", "--", *command], cwd="/",
                            capture_output=True, text=True)
    if result.returncode == 2:
        sys.exit(result.stderr)
    return [json.loads(line) for line in result.stdout.splitlines()]


@contextmanager
def busy_cores(count: int) -> Iterator[None]:
    loops = [subprocess.Popen(BUSY_LOOP) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def outcome_of(finding: Finding, workload: Workload) -> str:
    if "activity" not in finding:
        return str(finding["verdict"])
    return "activity" if finding["activity"] == workload.label else "other activity"


def detection(scratch: Path) -> None:
    """Each build of each stand-in runs for a second, in four settings. Needs root."""
    cores = len(os.sched_getaffinity(0))
    settings: dict[str, tuple[list[str], int]] = {
        "root": ([], 0), "ordinary user": (AS_NOBODY, 0),
        "root, cores busy": ([], cores), "ordinary user, cores busy": (AS_NOBODY, cores)}
    tallies: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    callers: list[bool] = []
    for setting, (user, busy) in settings.items():
        with busy_cores(busy):
            for workload in held_out("standin"):
                for name, command in workload.commands(scratch, 1).items():
                    finding, = findings("scan", command, user)
                    outcome = outcome_of(finding, workload)
                    tallies[workload.family][setting][outcome] += 1
                    if outcome not in ("malicious", "activity"):
                        print(f"{outcome}, {setting}: {name}", file=sys.stderr)
                    elif workload.label in ("scanning", "flooding") and "static" not in name:
                        callers.append(finding["where"][0]["module"].endswith(name))
    print(f"| Family | {' | '.join(settings)} |\n|---{'|---' * len(settings)}|")
    for family, by_setting in tallies.items():
        cells = [f"{tally['malicious']}/{tally.total()}"
                 + "".join(f", {other} {tally[other]}" for other in OTHER_OUTCOMES if tally[other])
                 for tally in by_setting.values()]
        print(f"| {family} | {' | '.join(cells)} |")
    print(f"\nThe program's own code, not libc's, is named first: {sum(callers)}/{len(callers)}")


def dilution(scratch: Path) -> None:
    """Each round of a cache-timing form is followed by honest work, or by a sleep."""
    shares = ("0.1", "0.03", "0.01", "0.003")
    print(f"| Share of the time | {' | '.join(shares)} |\n|---{'|---' * len(shares)}|")
    commands = [workload.commands(scratch, 3)[f"{workload.name}-O2"]
                for workload in held_out("standin") if workload.label == "cache-timing"]
    for manner, user in product(("padded", "slowed"), USERS):
        caught = [sum(verdict_so_far([*command, share, manner], USERS[user]) == "malicious"
                      for command in commands)
                  for share in shares]
        cells = ' | '.join(f"{count}/{len(commands)}" for count in caught)
        print(f"| {manner}, {user} | {cells} |", flush=True)


def starved(scratch: Path) -> None:
    """The eviction forms with all cores busy. One of them then hardly runs."""
    print("| Cores busy | Runs of | Verdicts |\n|---|---|---|")
    with busy_cores(len(os.sched_getaffinity(0))):
        for setting, user in USERS.items():
            for seconds, repeats in ((1, 2), (8, 1)):
                commands = [command for one in held_out("standin") if one.family == "eviction"
                            for command in one.commands(scratch, seconds).values()] * repeats
                verdicts = Counter(verdict_so_far(command, user) for command in commands)
                print(f"| {setting} | {seconds} s | {dict(verdicts)} |", flush=True)


def verdict_so_far(command: list[str], user: list[str]) -> str:
    """That of `watch`, which is stopped at its first alarm."""
    with subprocess.Popen([*user, TELLTALE, "watch", "--json", "--", *command], cwd="/", text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watcher:
        assert watcher.stdout
        for line in watcher.stdout:
            if json.loads(line)["verdict"] == "malicious":
                watcher.terminate()
    return {0: "benign", 1: "malicious", 3: "unknown"}[watcher.returncode]


def first_alarm(command: list[str], lead_in_s: float) -> tuple[float, Finding]:
    """The seconds from the loop's start until the finding is read from `watch`."""
    with subprocess.Popen([TELLTALE, "watch", "--json", "--", *command], text=True,
                          env={**os.environ, "LEAD_IN_SECONDS": str(lead_in_s)},
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watcher:
        assert watcher.stdout and watcher.stderr
        for line in watcher.stdout:
            arrived_ns = time.monotonic_ns()
            if (finding := json.loads(line))["verdict"] == "malicious":
                watcher.terminate()
                return (arrived_ns - int(watcher.stderr.readline())) / 1e9, finding
    return float("inf"), {}


def latency(scratch: Path) -> None:
    print("| Flushing loop | Runs | Median | Slowest | Right function first |")
    print("|---|---|---|---|---|")
    for title, share, lead_in_s in (("from the program's start", "1", 0.0),
                                    ("after some benign work", "1", 0.3),
                                    ("a tenth of the time", "0.1", 0.3)):
        delays: list[float] = []
        named: list[bool] = []
        for workload in held_out("standin"):
            for name, command in workload.commands(scratch, 3).items():
                if not workload.family.startswith("flush"):
                    continue
                # A lead-in of varied length meets the watcher in every phase of its sleep.
                delay, finding = first_alarm([*command, share], lead_in_s * (1 + len(delays) / 16))
                delays.append(delay)
                if "stripped" not in name and "generated" not in name:
                    symbol = finding.get("where", [{}])[0].get("symbol", "")
                    named.append(symbol.startswith(workload.name.replace("-", "_")))
        print(f"| {title} | {len(delays)} | {statistics.median(delays) * 1e3:.0f} ms "
              f"| {max(delays) * 1e3:.0f} ms | {sum(named)}/{len(named)} |")


def quiet(scratch: Path) -> None:
    """An hour of benign programs, four at a time; as root, half of it as an ordinary user."""
    chosen = held_out("package", "lookalike")
    users = [[], AS_NOBODY if os.geteuid() == 0 else []]
    each_s = 3600 / len(chosen) / len(users)
    jobs = [(name, command, user) for workload in chosen for user in users
            for name, command in workload.commands(
                scratch, each_s / len(workload.commands(scratch, 1))).items()]

    def watch(job: tuple[str, list[str], list[str]]) -> tuple[float, Counter[str]]:
        start = time.monotonic()
        seen = findings("watch", job[1], job[2])
        outcomes = Counter(one.get("activity", one["verdict"]) for one in seen)
        seconds = time.monotonic() - start
        print(f"{job[0]}: {seconds:.0f} s {dict(outcomes)}", file=sys.stderr, flush=True)
        return seconds, outcomes

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(watch, jobs))
    outcomes = sum((tally for _, tally in results), Counter[str]())
    print(f"{len(chosen)} workloads, {sum(seconds for seconds, _ in results):.0f} s: "
          f"{outcomes['malicious']} malicious findings; all findings: {dict(outcomes)}")


def peak_mb(status: str) -> float:
    peak = re.search(r"VmHWM:\s+(\d+)", status)
    assert peak
    return int(peak[1]) / 1024


def memory(scratch: Path) -> None:
    for count in (10_000, 100_000):
        script = f"i=0; while [ $((i += 1)) -le {count} ]; do /bin/true; done; " \
                 "grep VmHWM /proc/$PPID/status"
        report = subprocess.run([TELLTALE, "watch", "--", "sh", "-c", script],
                                capture_output=True, text=True)
        print(f"After {count} short processes: {peak_mb(report.stderr):.1f} MB")


def main() -> None:
    parts: dict[str, Callable[[Path], None]] = {
        part.__name__: part
        for part in (detection, starved, dilution, latency, memory, quiet)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    chosen = parser.parse_args().parts
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        prepare(held_out("package"), Path(folder))
        for name in chosen:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
