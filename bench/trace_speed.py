"""Times the reading of a large simulated VCD, and measures the memory that it takes.

    python3 bench/trace_speed.py [--telltale build/telltale] [--megabytes 1000]
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import recordings
import simulated_cpu


def endless_dump() -> Iterator[str]:
    """One run of the simulated processor, over and over, with time going on."""
    cycles = 20_000
    draw = random.Random(1)
    run = simulated_cpu.trace(simulated_cpu.write_program(draw), cycles, None, draw)
    header, *times, _ = "\n".join(simulated_cpu.vcd_lines(run)).split("\n#")
    changes = [time.partition("\n")[2] for time in times]
    yield header + "\n"
    step = simulated_cpu.PERIOD_NS // 2
    for start in range(0, 1 << 62, step * len(changes)):
        yield "".join(f"#{start + step * i}\n{lines}\n" for i, lines in enumerate(changes))


def measure(command: list[str]) -> tuple[int, float, float]:
    """The cycles that were read, the CPU seconds, and the peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        # GNU time, since a child of this process would count our memory as its own.
        usage = f"{folder}/usage"
        output = subprocess.check_output(["/usr/bin/time", "-f", "%U %S %M", "-o", usage, *command])
        user_s, system_s, kilobytes = map(float, Path(usage).read_text().split())
    return json.loads(output)["runs"][0]["samples"], user_s + system_s, kilobytes / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--telltale", default="build/telltale")
    parser.add_argument("--megabytes", type=float, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        path = recordings.write(Path(name, "long.vcd"), endless_dump(), arguments.megabytes)
        megabytes = path.stat().st_size / 1e6
        print("| Signals | Cycles | CPU seconds | MB a second | Peak MB |\n|---|---|---|---|---|")
        for signals in ("clk", "pc", "pc,r?", "*"):
            cycles, seconds, peak = measure(
                [arguments.telltale, "inspect", "--json", "--signals", signals, str(path)])
            print(f"| `{signals}` | {cycles:,} | {seconds:.1f} | {megabytes / seconds:.0f} | "
                  f"{peak:.0f} |")


if __name__ == "__main__":
    main()
