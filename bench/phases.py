"""Follows a real program's phases in sampled instructions: `python3 bench/phases.py`.

With arguments it is that program, which spends a while in each phase that they name.
"""

import bz2
import hashlib
import json
import lzma
import random
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

TELLTALE = Path(__file__).resolve().parent.parent / "build" / "telltale"
USUAL = ["deflate", "hash", "bzip2"]
TESTS = {"as in training": USUAL, "a phase skipped": ["deflate", "bzip2"],
         "a foreign phase": ["deflate", "hash", "derive", "bzip2"],
         "a phase replaced by one like it": ["xz", "hash", "bzip2"]}


def work(names: list[str]) -> None:
    data = bytes(random.choices(b"abcdefgh \n", k=50_000))
    phases: dict[str, Callable[[], object]] = {
        "deflate": lambda: zlib.compress(data), "hash": lambda: hashlib.blake2b(data),
        "bzip2": lambda: bz2.compress(data), "xz": lambda: lzma.compress(data, preset=1),
        "derive": lambda: pow(3, 7 ** 300, 11 ** 400)}
    for name in names:
        end_s = time.process_time() + random.uniform(0.5, 0.7)
        while time.process_time() < end_s:
            phases[name]()


def record(path: Path, names: list[str]) -> Path:
    subprocess.run([TELLTALE, "record", "-o", path, "--", sys.executable, __file__, *names],
                   check=True, capture_output=True)
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model")
        runs = [record(Path(folder, f"{number}.tt"), USUAL) for number in range(4)]
        subprocess.run([TELLTALE, "train", *runs, "--kind", "marcnnet", "-o", model], check=True)
        for name, phases in TESTS.items():
            runs = [record(Path(folder, f"{number}.tt"), phases)
                    for number in range(6 if phases == USUAL else 3)]
            scan = subprocess.run([TELLTALE, "scan", "-m", model, "--json", *runs],
                                  stdout=subprocess.PIPE, text=True)
            findings = map(json.loads, scan.stdout.splitlines())
            print(f"{name}:", *(one.get("behaviour", one["verdict"]) for one in findings))


if __name__ == "__main__":
    work(sys.argv[1:]) if sys.argv[1:] else main()
