#!/usr/bin/env python3
"""Records the workloads on this host, and trains a live model on them.

With --builtin it remakes models/builtin.model, from timer samples alone. Otherwise the model is for
this host: it also learns from the processor's cache-miss counters, if there are any, and from
your own benign commands and recordings.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from catalogue import CANNOT_RUN_HERE, ROOT, TELLTALE, Workload, prepare, workloads

# Rows are shares of samples, so sampling densely gives the same rows sooner.
SAMPLE_HZ = 4000
# In user mode alone, a program that lives in system calls gives few samples.
HARDLY_SEEN_HZ = 40_000
# Honest programs encrypt and hash too, and these signals cannot tell whose files or whose coins.
ACTIVITIES = ("encryption", "hashing")
MODES: dict[str, list[str]] = {"all": [], "user": ["--user-only"]}
NETWORK = ("scanning", "flooding")
# With so few malicious programs, a model would learn the arithmetic of their loops by heart.
# Flushes, timers and system calls are honest by themselves: only the channels that join them up
# may convict.
NOT_EVIDENCE = ("code.loop.", "code.loads.", "code.function.", "code.at.load", "code.at.fence",
                "code.at.flush", "code.at.timer", "code.reach.flush", "code.reach.timer",
                "code.reach.clock_call", "code.reach.fenced_timer", "code.reach.timed_load",
                "code.reach.timed_flush", "code.syscall.", "code.in_kernel")
TRAINING = ["--kind", "boosted", "--harden", "--dilute", "cache-timing",
            "--not-evidence", ",".join(NOT_EVIDENCE)]


@dataclass(frozen=True)
class Take:
    """One recording to make, and its row of the manifest."""

    path: Path
    label: str
    program: str
    activity: str
    flags: list[str]
    command: list[str]


def uses_network(workload: Workload) -> bool:
    return workload.label in NETWORK or workload.name.startswith(("request", "transfer"))


def seconds_for(workload: Workload) -> float:
    if workload.source == "package":
        return 1.5
    # Making files takes the first part of a run, and a program that yields gets little time.
    if workload.label in ACTIVITIES or workload.name.endswith("yield"):
        return 0.5
    # Traffic is judged only after some hundred calls.
    return 1.0 if workload.label in NETWORK else 0.15


def takes_of(workload: Workload, folder: Path, flags: list[str]) -> list[Take]:
    is_activity = workload.label in ACTIVITIES
    takes = []
    for mode, mode_flags in MODES.items():
        sample_hz = HARDLY_SEEN_HZ if mode_flags and uses_network(workload) else SAMPLE_HZ
        seconds = seconds_for(workload)
        for name, command in workload.commands(folder / "inputs", seconds).items():
            takes.append(Take(folder / f"{name}.{mode}.tt",
                              "benign" if is_activity else workload.label, workload.name,
                              workload.label if is_activity else workload.activity,
                              [*flags, *mode_flags, "-F", str(sample_hz)], command))
    return takes


def record(take: Take) -> bool:
    """Whether there is a recording. One that a former call kept is not made again."""
    if take.path.exists():
        return True
    result = subprocess.run([TELLTALE, "record", "--json", "-o", take.path, *take.flags,
                             "--", *take.command], capture_output=True, text=True)
    status = json.loads(result.stdout)["command_status"] if result.returncode == 0 else None
    if status == 0:
        return True
    take.path.unlink(missing_ok=True)
    if status != CANNOT_RUN_HERE:
        sys.exit(f"{take.program}: could not be recorded\n{result.stderr}")
    print(f"{take.program}: cannot run here, so left out", file=sys.stderr)
    return False


def learn(arguments: argparse.Namespace, folder: Path) -> None:
    # The built-in model never sees the held-out workloads, so that they can measure it.
    chosen = [one for one in workloads() if not (arguments.builtin and one.held_out)]
    prepare(chosen, folder / "inputs")
    flags = [] if arguments.builtin else ["--pmu"]
    takes = [take for workload in chosen for take in takes_of(workload, folder, flags)]
    takes += [Take(folder / f"own-{index}.tt", "benign", f"own-{index}", "",
                   [*flags, "-F", str(SAMPLE_HZ)], ["sh", "-c", command])
              for index, command in enumerate(arguments.benign)]
    print(f"Recording {len(takes)} runs", file=sys.stderr)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        made = list(pool.map(record, takes))

    manifest = folder / "manifest.csv"
    with open(manifest, "w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["path", "label", "program", "activity"])
        rows.writerows([take.path, take.label, take.program, take.activity]
                       for take, exists in zip(takes, made) if exists)
        rows.writerows([path.resolve(), "benign", f"recording-{index}", ""]
                       for index, path in enumerate(arguments.benign_recording))
    output = arguments.output or ROOT / "models/builtin.model"
    subprocess.run([TELLTALE, "train", manifest, "-o", output, *TRAINING], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    goal = parser.add_mutually_exclusive_group(required=True)
    goal.add_argument("-o", "--output", type=Path, metavar="MODEL")
    goal.add_argument("--builtin", action="store_true")
    parser.add_argument("--benign", action="append", default=[], metavar="COMMAND",
                        help="a shell command of yours that is benign, and ends by itself")
    parser.add_argument("--benign-recording", action="append", default=[], type=Path,
                        metavar="FILE", help="from `telltale record --pmu`, of a benign load")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="keep the recordings here, and reuse those that it has")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        learn(arguments, folder)


if __name__ == "__main__":
    main()
