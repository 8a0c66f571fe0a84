#!/usr/bin/env python3
"""Times every command, and the library calls behind them, on tiny input, usual input and ten times
that. All of it is simulated, and none was used for tuning. Words choose the rows that hold them."""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import simulated_cpu
from recordings import EVENTS, counts

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TELLTALE_BUILD", ROOT / "build-bench"))
SCALES = (0.05, 1, 10)
Maker = Callable[[Path, float], None]


class Cost(NamedTuple):
    cpu_s: float
    peak_mb: float


def run(words: str, folder: Path) -> Cost:
    with subprocess.Popen([BUILD / "telltale", *words.split()], cwd=folder, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr is not None
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1, 3):
        raise SystemExit(f"telltale {words}: {said}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def best(words: str, folder: Path) -> Cost:
    """Repeats for a fifth of a second."""
    end = time.monotonic() + 0.2
    costs = [run(words, folder)]
    while time.monotonic() < end:
        costs.append(run(words, folder))
    return min(costs)


def write_runs(path: Path, runs: int, rows: int, extra_events: int = 0) -> None:
    """Programs differ at random, and a malicious one misses its caches more in a third of a run."""
    names = [*EVENTS, *(f"r{event:04x}" for event in range(extra_events))]
    with path.open("w") as file:
        print("run,program,label,time", *names, sep=",", file=file)
        for number in range(runs):
            program = number % max(10, runs // 4)
            draw = random.Random(program).lognormvariate
            habits = [draw(0, 0.4) for _ in names]
            noise = random.Random(-number).random
            for row, usual in zip(range(rows), counts(number)):
                values = [*usual, *(1e5 * (0.5 + noise()) for _ in range(extra_events))]
                if program % 2 and 3 * row // rows == 1:
                    values[5] *= 3
                print(f"r{number},p{program}", ("benign", "malicious")[program % 2], (row + 1) / 10,
                      *(int(value * habit) for value, habit in zip(values, habits)),
                      sep=",", file=file)


def many_runs(folder: Path, scale: float) -> None:
    write_runs(folder / "data", round(400 * scale), 30)
    # The same models at each scale, so that only the input grows.
    write_runs(folder / "usual", 200, 30)
    run("train usual -o model --kind boosted --for live", folder)
    run("train usual -o small --kind j48 --for export --counters 4", folder)


def long_run(folder: Path, scale: float) -> None:
    many_runs(folder, 0)
    write_runs(folder / "data", 1, round(36_000 * scale))


def wide_runs(folder: Path, scale: float) -> None:
    write_runs(folder / "data", 100, 10, max(0, round(50 * scale) - len(EVENTS)))


def traces(folder: Path, scale: float) -> None:
    simulated_cpu.write_data(folder / "usual", runs=20, cycles=1024, seed=11)
    run("train usual/manifest.csv -o model --kind tree", folder)
    draw = random.Random(11)
    cycles = simulated_cpu.trace(simulated_cpu.write_program(draw), round(2e4 * scale), None, draw)
    (folder / "data").write_text("\n".join(simulated_cpu.vcd_lines(cycles)))


def captures(folder: Path, scale: float) -> None:
    simulate = "simulate --programs bitcount --tests 0"
    run(f"{simulate} -o usual --runs 3 --seed 11", folder)
    run("train usual -o model", folder)
    run(f"{simulate} -o data --runs {math.ceil(4 * scale)} --seed 12", folder)


def live(folder: Path, scale: float) -> None:
    """A real recording of a second at 1 kHz, repeated."""
    (folder / "job").write_text("while :; do seq 400000 | sort -r | gzip >/dev/null; done")
    run("record -o one --duration 1 -- sh job", folder)
    header, *rest = (folder / "one").read_text().splitlines()
    events = [json.loads(line) for line in rest[:-1]]
    span, turns = json.loads(rest[-1])[1], round(20 * scale)
    with (folder / "data").open("w") as file:
        print(header, *(json.dumps(e) for e in events if e[0] == "code"), sep="\n", file=file)
        for turn in range(turns):
            for kind, when, *fields in (event for event in events if event[0] != "code"):
                print(json.dumps([kind, when + turn * span, *fields]), file=file)
        print(json.dumps(["end", turns * span]), file=file)


WORK: dict[str, tuple[Maker, list[str]]] = {
    "400 runs of 30 rows": (many_runs, [
        "inspect data", "scan -m model data", "scan -m model data --windows --json",
        "explain -m model data", "eval -m model data", "train data -o out", "eval data",
        "compare data --kind oner,j48,logistic --counters 4", "robustness -m model data",
        "export -m small --to c -o c data", "export -m small --to verilog -o v data",
        "export -m small --to onnx -o o data"]),
    "a run of 36,000 rows": (long_run, ["scan -m model data", "explain -m model data"]),
    "100 runs of 50 events": (wide_runs, ["train data -o out"]),
    "a VCD of 20,000 cycles": (traces, ["scan -m model data", "explain -m model data"]),
    "4 captures": (captures, ["scan -m model data"]),
    "20 s of samples at 1 kHz": (live, ["scan data", "watch --replay data", "explain data"]),
}


def show(work: str, usual: str, seconds: list[float], peak_mb: str) -> None:
    times = (f"{each:.3g} s" if each >= 1 else f"{each * 1e3:.3g} ms" for each in seconds)
    growth = f"{seconds[2] / seconds[1]:.1f}×"
    print(f"| `{work}`", usual, *times, growth, f"{peak_mb} |", sep=" | ", flush=True)


def time_calls(usual: str, folders: list[Path]) -> None:
    timings = [json.loads(subprocess.check_output([BUILD / "bench/calls_bench", folder]))
               for folder in folders]
    for call in timings[0]:
        show(call, usual, [timing[call] for timing in timings], "")


def main() -> None:
    if "TELLTALE_BUILD" not in os.environ:
        subprocess.run([ROOT / "scripts/build", "telltale_base"], check=True)
        subprocess.run(["cmake", "--preset", "release", "-B", BUILD, "-DTELLTALE_BENCH=ON"],
                       cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
        subprocess.run(["cmake", "--build", BUILD, "--target", "telltale", "calls_bench"],
                       check=True, stdout=sys.stderr)
    print("| Work | Usual input | Tiny | Usual | Ten times | Growth | Peak memory |")
    print("|---" * 7 + "|")
    for usual, (make, commands) in WORK.items():
        calls = ["calls"] if make in (many_runs, long_run) else []
        chosen = [words for words in commands + calls
                  if all(word in f"{words} {usual}" for word in sys.argv[1:])]
        if not chosen:
            continue
        with tempfile.TemporaryDirectory() as name:
            folders = [Path(name, str(scale)) for scale in SCALES]
            for folder, scale in zip(folders, SCALES):
                folder.mkdir()
                # Elsewhere, since a child's peak memory starts at that of its parent.
                with ProcessPoolExecutor(1) as pool:
                    pool.submit(make, folder, scale).result()
            for words in chosen:
                if words == "calls":
                    time_calls(usual, folders)
                    continue
                costs = [best(words, folder) for folder in folders]
                show(words, usual, [cost.cpu_s for cost in costs], f"{costs[2].peak_mb:.0f} MB")
    for words in ("--version", "doctor", "scan -- true", "record -o out -- true"):
        if not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as name:
                print(f"| `{words}` | | {best(words, Path(name)).cpu_s * 1e3:.3g} ms | | | | |")


if __name__ == "__main__":
    main()
