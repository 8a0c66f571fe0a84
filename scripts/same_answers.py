#!/usr/bin/env python3
"""same_answers.py BUILD COMMAND...: compares another telltale's JSON with that of BUILD/telltale.

Words must be equal. Numbers may differ by rounding, as vector widths differ between processors.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

TOLERANCE = 1e-5
DATA = Path(__file__).resolve().parent.parent / "tests/data"


def run(command: list[str], *words: object) -> list[Any]:
    done = subprocess.run([*command, *map(str, words)], stdout=subprocess.PIPE, text=True)
    if done.returncode not in (0, 1, 3):
        sys.exit(f"{done.args} exited with {done.returncode}")
    return [json.loads(line) for line in done.stdout.splitlines()] if "--json" in words else []


def distance(a: Any, b: Any) -> float:
    """The largest difference of two numbers, relative if they are over 1."""
    if isinstance(a, dict) and isinstance(b, dict) and a.keys() == b.keys():
        return max((distance(a[key], b[key]) for key in a), default=0)
    if isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
        return max(map(distance, a, b), default=0)
    if isinstance(a, float) and isinstance(b, float):
        return abs(a - b) / max(1.0, abs(a))
    return 0 if a == b else float("inf")


def cases(build: Path, folder: Path) -> dict[str, list[object]]:
    native = [str(build / "telltale")]
    table = DATA / "simulated.csv"
    found: dict[str, list[object]] = {}
    for model in sorted(DATA.glob("format-[12]-*.model")):
        found[model.stem] = ["scan", "-m", model, table]
        found[f"{model.stem}, windows"] = ["scan", "--windows", "-m", model, table]
        if model.stem.startswith("format-2"):
            found[f"{model.stem}, in integers"] = ["scan", "--integer", "-m", model, table]
    found["format-1.tt, read"] = ["inspect", DATA / "format-1.tt"]
    found["format-1.tt"] = ["scan", DATA / "format-1.tt"]

    run(native, "simulate", "-o", folder, "--programs", "savat", "--runs", 1, "--tests", 1,
        "--sample-rate", "150k")
    found["format-3-monitor"] = ["scan", "-m", DATA / "format-3-monitor.model",
                                 *sorted(folder.glob("test/*.sigmf-meta"))]
    for name in "flush-reload-clock", "memory-chase":
        recording = folder / f"{name}.tt"
        run(native, "record", "-o", recording, "--", build / f"workloads/bin/{name}-O2", 2)
        found[f"built-in model, {name}"] = ["scan", recording]
    return found


def main() -> int:
    build, other = Path(sys.argv[1]), sys.argv[2:]
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for name, words in cases(build, Path(folder)).items():
            ours = run([str(build / "telltale")], *words, "--json")
            if not ours:
                sys.exit(f"{name}: nothing was printed")
            apart = distance(ours, run(other, *words, "--json"))
            print(f"{name:<40} {f'differs by {apart:.2g}' if apart else 'identical'}")
            worst = max(worst, apart)
    return int(worst > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
