"""Prints the tables of docs/speed.md. bench/run starts it, with the peers and on one thread."""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import polars
import xgboost
from sklearn.tree import DecisionTreeClassifier

import lstm
import perceptron
import recordings
import signal_speed
import trees
import watching
import weka

# How many times faster than the fastest peer each row of score_bench should be, in its order.
SCORING_GOALS = [8, 3, 6, 2, 5, 10, 20, 2]
SCAN_GOAL_S = 0.02
# Its JRip takes over nine minutes.
WEKA_PATIENCE_S = 30


def duration(seconds: float) -> str:
    unit, size = next(pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
                      if seconds >= pair[1] or pair[0] == "ns")
    return f"{seconds / size:.3g} {unit}"


def best_seconds(work: Callable[[], object], repeats: int,
                 clock: Callable[[], float] = time.process_time) -> float:
    def once() -> float:
        start = clock()
        work()
        return clock() - start
    return min(once() for _ in range(repeats))


class Bench:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build = build
        self.folder = folder
        self.all_met = True

    def run(self, program: str, *words: object) -> str:
        command = [str(self.build / program), *map(str, words)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def heading(self, *names: str) -> None:
        print(f"\n| {' | '.join(names)} | Met |\n{'|---' * (len(names) + 1)}|")

    def row(self, *cells: str, met: bool) -> None:
        self.all_met &= met
        print(f"| {' | '.join(cells)} | {'yes' if met else '**no**'} |", flush=True)

    def race(self, work: str, ours_s: float, peers_s: dict[str, float], goal: float) -> None:
        ranked = sorted(peers_s, key=peers_s.__getitem__)
        peers = ", ".join(f"{name} {duration(peers_s[name])}" for name in ranked)
        ratio = peers_s[ranked[0]] / ours_s
        self.row(work, duration(ours_s), peers, f"{ratio:.1f}×", f"{goal}×", met=ratio >= goal)

    def scoring(self) -> None:
        for path in self.folder.glob("*.trees"):
            trees.convert(path)
        perceptron.convert(self.folder / "perceptron.json")
        seconds: dict[str, dict[str, float]] = defaultdict(dict)
        for line in map(json.loads, self.run("bench/score_bench", self.folder).splitlines()):
            seconds[line["work"]][line["by"]] = line["seconds"]
        for (work, sides), goal in zip(seconds.items(), SCORING_GOALS, strict=True):
            self.race(work, sides.pop("Telltale"), sides, goal)

    def examples(self, name: str) -> tuple[Any, Any]:
        records = np.fromfile(self.folder / name, np.float32).reshape(-1, trees.FEATURES + 1)
        return records[:, :-1].copy(), records[:, -1].copy()

    def training(self, ours: dict[str, dict[str, float]]) -> None:
        tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
        # The defaults of BoostSettings.
        boosted = xgboost.XGBClassifier(
            tree_method="hist", n_estimators=300, max_depth=6, learning_rate=0.07, subsample=0.8,
            colsample_bynode=0.25, min_child_weight=0.1, max_bin=255, n_jobs=1)
        for work, our, name, peer, data, repeats, goal in (
            ("Train one tree, 1M rows", ours["tree"], "scikit-learn", tree, "large.f32", 1, 10),
            ("Train 300 boosted trees, 100k rows", ours["boosted"], "XGBoost", boosted,
             "medium.f32", 3, 1),
        ):
            rows, labels = self.examples(data)
            peer_s = best_seconds(lambda: peer.fit(rows, labels), repeats)
            accuracy = peer.score(*self.examples("held-out.f32"))
            self.race(f"{work} (accuracy {our['accuracy']:.3f}, the peer's {accuracy:.3f})",
                      our["seconds"], {name: peer_s}, goal)

    def recurrent(self) -> None:
        lstm.write_models(self.folder)
        ours = json.loads(self.run("bench/lstm_bench", self.folder))
        scoring, epoch = ours["scoring"], ours["epoch"]
        self.race("LSTM, 32 hidden, 50 steps, one window", scoring["ours"],
                  {"ONNX Runtime": scoring["whole"]}, 3)
        self.race("The same, while the peer runs the layer without heads or pooling",
                  scoring["ours"], {"ONNX Runtime": scoring["layer"]}, 3)
        self.race(f"Train the LSTM, an epoch of 20k windows in batches of {epoch['batch']}",
                  epoch["seconds"], lstm.torch_seconds(self.folder / "lstm-windows.f32"), 1)

    def signals(self) -> None:
        signal_speed.write_network(self.folder)
        captures = self.folder / "signal"
        self.run("telltale", "simulate", "-o", captures, "--sample-rate", "3.84M",
                 "--programs", "bitcount", "--runs", 3, "--tests", 0)
        self.run("telltale", "train", captures, "-o", self.folder / "signal.model")
        seconds = json.loads(self.run("bench/signal_bench", self.folder))
        peers = {"FFTW and ONNX Runtime": seconds["peers"]}
        self.race("10.8 ms of signal to state scores, the paper's network", seconds["paper"],
                  peers, 2)
        self.race("The same with the default frames and network", seconds["default"], peers, 10)

    def arff(self, name: str) -> Path:
        """As counts, which is the harder case: `train` then adds their ratios."""
        levels, labels = self.examples(f"{name}.f32")
        rows = np.rint(np.exp(12 + levels / 2)).astype(int)
        return weka.write_arff(self.folder / f"{name}.arff",
                               [f"x{column}" for column in range(trees.FEATURES)],
                               zip(rows, labels == 1))

    def cpu_seconds(self, program: str, *words: object) -> float:
        return best_seconds(lambda: self.run(program, *words), 3, weka.children_cpu_s)

    def against_weka(self) -> None:
        train, test = self.arff("medium"), self.arff("held-out")
        tested = len(self.examples("held-out.f32")[1])
        # Java's start and the reading of the files, which are no part of fitting.
        overhead_s = weka.run("rules.ZeroR", train, test).cpu_s
        for kind in ("j48", "part", "jrip"):
            ours = min((json.loads(self.run("bench/learner_bench", kind, train, test))
                        for _ in range(3)), key=itemgetter("seconds"))
            peer = weka.run(weka.CLASSES[kind], train, test, WEKA_PATIENCE_S)
            fitting = {"Weka" if sum(peer.right) else "Weka, stopped unfinished at":
                       min(peer.build_s, peer.cpu_s - overhead_s)}
            theirs = f", the peer's {sum(peer.right) / tested:.3f}" if sum(peer.right) else ""
            self.race(f"Train `{kind}`, 100k rows (accuracy {sum(ours['right']) / tested:.3f}"
                      f"{theirs})", ours["seconds"], fitting, 10)
            whole_s = self.cpu_seconds("telltale", "train", train, "--kind", kind,
                                       "-o", self.folder / "model")
            self.race("The whole `telltale train`, against the peer's fitting alone",
                      whole_s, fitting, 10)

    def watching(self) -> None:
        telltale = str(self.build / "telltale")
        for name, ours, theirs in watching.shares_of_a_core(telltale, self.folder):
            self.race(f"The watcher's own CPU in a second of {name}", ours,
                      {"`perf stat -I 10`": theirs}, 2)
        median, doubt = watching.slowdown(telltale)
        self.row("Slowdown of bzip2 compression", f"{median:.2%} ± {doubt:.2%}",
                 "its paper's figure, 1%", "", "0.5%", met=median <= 0.005)

    def read(self, path: Path) -> dict[str, float]:
        figures: dict[str, float] = json.loads(self.run("bench/read_bench", path))
        return figures

    def reading(self) -> None:
        path = recordings.write(self.folder / "counts", recordings.perf_stat(timed=True), 200)
        intervals = self.read(path)

        def parse() -> Any:
            return polars.read_csv(
                path, has_header=False, columns=[0, 1, 3], quote_char=None,
                schema_overrides={"column_1": polars.Float64, "column_2": polars.Int64})

        def pivot() -> Any:
            lines = parse()
            time_s, count, event = lines.columns
            return lines.pivot(event, index=time_s, values=count)

        for work, peer in (("Read 200 MB of `perf stat -I -x,` into columns by event", pivot),
                           ("The same, while the peer only parses three fields", parse)):
            self.race(work, intervals["seconds"], {"polars": best_seconds(peer, 5)}, 2)

        self.heading("Reading 200 MB of", "Time", "Columns", "Peak memory", "Limit")
        self.memory("`perf stat -I -x,`", intervals)
        for name, pieces in (("a table with a run in each row", recordings.table()),
                             ("appended runs of `perf stat -x,`", recordings.perf_stat(False))):
            self.memory(name, self.read(recordings.write(path, pieces, 200)))

    def memory(self, name: str, figures: dict[str, float]) -> None:
        columns, peak = figures["column_bytes"] / 1e6, figures["peak_bytes"] / 1e6
        limit = 2 * columns + 100
        self.row(name, duration(figures["seconds"]),
                 *(f"{size:.0f} MB" for size in (columns, peak, limit)), met=peak <= limit)

    def scanning(self) -> None:
        data, model = self.folder / "data", self.folder / "model"
        for seed in range(40):
            path = data / ("benign", "malicious")[seed % 2] / f"program{seed}" / "run.csv"
            path.parent.mkdir(parents=True)
            recordings.write(path, recordings.perf_stat(True, seed, 1 + seed % 2 / 10), 0.05)
        self.heading("Whole process", "Time", "Goal")
        # The classes overlap, so a forest on single samples grows very large.
        for kind in ("boosted", "extra-trees"):
            self.run("telltale", "train", data, "--kind", kind, "--window", 1, "-o", model)
            self.scan(kind, model, path)

    def scan(self, kind: str, model: Path, path: Path) -> None:
        command: list[Path | str] = [self.build / "telltale", "scan", "-m", model, path]

        def scan() -> None:
            if subprocess.run(command, stdout=subprocess.DEVNULL).returncode not in (0, 1):
                raise RuntimeError("the scan gave no verdict")

        seconds = best_seconds(scan, 50, time.perf_counter)
        self.row(f"`telltale scan` of 50 kB, `{kind}` model of {model.stat().st_size // 1000} kB",
                 duration(seconds), duration(SCAN_GOAL_S), met=seconds < SCAN_GOAL_S)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]), Path(folder))
        chosen = sys.argv[2:]
        # It also leaves the models and rows of other parts in the folder.
        needs_rows = not chosen or {"scoring", "training", "weka"} & set(chosen)
        training = json.loads(bench.run("bench/train_bench", folder)) if needs_rows else {}
        bench.heading("Work", "Telltale", "Peers", "Ratio", "Goal")
        parts: dict[str, Callable[[], None]] = {
            "scoring": bench.scoring, "training": lambda: bench.training(training),
            "lstm": bench.recurrent, "signals": bench.signals, "weka": bench.against_weka,
            "watching": bench.watching, "reading": bench.reading, "scanning": bench.scanning}
        for name in chosen or parts:
            parts[name]()
    return 0 if bench.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
