"""Simulated files of counts, of any size, to read and to scan."""

import itertools
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

# Each event with a usual count for a tenth of a second.
EVENTS = {
    "cycles": 4e8, "instructions": 7e8, "branches": 1e8, "branch-misses": 1e6,
    "cache-references": 2e7, "cache-misses": 1e5, "L1-dcache-loads": 2e8,
    "L1-dcache-load-misses": 2e7, "LLC-loads": 5e6, "LLC-load-misses": 1e4,
    "dTLB-loads": 2e8, "dTLB-load-misses": 3e4,
}


def counts(seed: int, scale: float = 1) -> Iterator[list[int]]:
    """Rows of a count for each event, without end."""
    draw = random.Random(seed).random
    while True:
        yield [int(usual * scale * (0.5 + draw())) for usual in EVENTS.values()]


def perf_stat(timed: bool, seed: int = 0, scale: float = 1) -> Iterator[str]:
    """`perf stat -x,` with multiplexed events: its intervals, or else one run after another."""
    for number, row in enumerate(counts(seed, scale), 1):
        time = f"{number / 10 + row[0] % 100_000 / 1e9:16.9f}," if timed else ""
        yield "".join(f"{time}{count},,{event},{49_000_000 + count % 2_000_000},"
                      f"{49 + count % 200 / 100:.2f},,\n" for event, count in zip(EVENTS, row))


def table() -> Iterator[str]:
    """A run in each row: its name, five seconds' counts, a label and two groups."""
    yield f"run,{','.join(EVENTS)},label,attack,load\n"
    tags = ["benign,benign,avg-load", "malicious,fr,no-load", "malicious,pp,full-load"]
    for number, row in enumerate(counts(0, 50)):
        yield f"r{number:010x},{','.join(map(str, row))},{tags[row[0] % len(tags)]}\n"


def write(path: Path, pieces: Iterable[str], megabytes: float) -> Path:
    with path.open("w") as file:
        for size in itertools.accumulate(map(file.write, pieces)):
            if size >= megabytes * 1e6:
                break
    return path
