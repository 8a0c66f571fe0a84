"""What watching costs: the watcher's own time, and the watched program's."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from catalogue import prepare, workloads  # noqa: E402

PAIRS = 200


def own_share(tool: list[str], command: list[str], seconds: float) -> float:
    """The tool's own share of a core, while the command still runs."""
    with subprocess.Popen([*tool, "--", *command], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        def cpu_s() -> float:
            tasks = Path(f"/proc/{process.pid}/task").iterdir()
            return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9

        time.sleep(1)
        before = cpu_s()
        time.sleep(seconds)
        return (cpu_s() - before) / seconds


def shares_of_a_core(telltale: str, scratch: Path) -> Iterator[tuple[str, float, float]]:
    """Of `watch` and of `perf stat -I 10`, on workloads that the model was not trained on."""
    chosen = [one for one in workloads() if one.name in ("bzip2", "sqlite3", "clang", "java")]
    prepare(chosen, scratch)
    for workload in chosen:
        command, = workload.commands(scratch, 7).values()
        yield (workload.name, own_share([telltale, "watch"], command, 5),
               own_share(["perf", "stat", "-I", "10", "-o", "/dev/null"], command, 5))


def slowdown(telltale: str) -> tuple[float, float]:
    """The median of pairs of runs, and its 95% interval. The job times itself, so that Telltale's
    start is not counted."""
    job = ["/usr/bin/python3", "-c",
           "import bz2, sys, time; data = open(sys.executable, 'rb').read()[:3_000_000];"
           "start = time.perf_counter(); bz2.compress(data);"
           "print(time.perf_counter() - start, file=sys.stderr)"]

    def seconds(prefix: list[str]) -> float:
        result = subprocess.run([*prefix, *job], capture_output=True, text=True)
        return float(result.stderr.splitlines()[0])

    ratios = [seconds([telltale, "watch", "--"]) / seconds([]) - 1 for _ in range(PAIRS)]
    low, median, high = statistics.quantiles(ratios)
    return median, 1.57 * (high - low) / PAIRS ** 0.5
