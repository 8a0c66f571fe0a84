"""Prints the tables of docs/signals.md: `/usr/bin/python3 bench/signals.py [PART...]`.

The parts are cores, noise, variants, devices, times and networks. All captures are simulated.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import other_devices

TELLTALE = Path(__file__).resolve().parent.parent / "build" / "telltale"
HEADING = ("Missed", "Benign runs alerting", "Unknown", "Frames in alerts", "Frames lapsed",
           "Right program")


def telltale(*words: object) -> Any:
    done = subprocess.run([str(TELLTALE), *map(str, words), "--json"], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True)
    if done.returncode == 2:
        raise RuntimeError(f"telltale {' '.join(map(str, words))} failed")
    return [json.loads(line) for line in done.stdout.splitlines()]


def heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def row(name: str, model: Path, folder: Path) -> None:
    """`unknown` counts as a miss, and as an alert."""
    figures = telltale("eval", "-m", model, folder / "test.csv")[0]
    benign, malicious = figures["benign"], figures["malicious"]
    print(f"| {name} | {round((1 - figures['recall']) * malicious)} of {malicious} "
          f"| {round(figures['false_positive_rate'] * benign)} of {benign} | {figures['unknown']} "
          f"| {figures['frame_false_positive_rate']:.3%} | {figures['frame_lapse_rate']:.3%} "
          f"| {figures.get('program_accuracy', 0):.1%} |", flush=True)
    shutil.rmtree(folder)


class Study:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.seed = 100

    def simulate(self, *flags: object) -> Path:
        """Each call has a seed of its own."""
        self.seed += 1
        folder = self.root / str(self.seed)
        telltale("simulate", "-o", folder, "--seed", self.seed, *flags)
        return folder

    def train(self, folder: Path, *flags: object) -> Path:
        model = folder.with_suffix(".model")
        telltale("train", folder / "train.csv", "-o", model, *flags)
        return model

    def test(self, name: str, model: Path, tests: int, *flags: object) -> None:
        row(name, model, self.simulate("--runs", 0, "--tests", tests, *flags))

    def cores(self) -> None:
        heading("Active cores", *HEADING)
        model = self.train(self.simulate("--tests", 0))
        for cores in range(1, 5):
            self.test(str(cores), model, 125, "--cores", cores)
        self.test("2 to 4, two of them copies", model, 125, "--copies")

    def noise(self) -> None:
        heading("Trained at, tested at", *HEADING)
        for trained, all_tested in ((20, (30, 14, 11, 8, 5)), (8, (8,))):
            model = self.train(self.simulate("--tests", 0, "--snr", trained))
            for tested in all_tested:
                self.test(f"{trained} dB, {tested} dB", model, 48, "--snr", tested)

    def variants(self) -> None:
        heading("Variant", *HEADING)
        variants = [("States discovered", (), ("--discover",)),
                    ("Jitter of real kernels", ("--measured-jitter",), ())]
        for name, simulation, training in variants:
            folder = self.simulate("--tests", 48, *simulation)
            row(name, self.train(folder, *training), folder)

    def networks(self) -> None:
        heading("Network", *HEADING)
        for network in ("compact", "paper"):
            self.seed = 0
            folder = self.simulate("--programs", "bitcount,basicmath", "--cores", 2)
            row(network, self.train(folder, "--network", network, "--restarts", 1), folder)

    def devices(self) -> None:
        heading("Device", *HEADING)
        for seed, device in enumerate(other_devices.DEVICES, 100):
            folder = self.root / f"device{seed}"
            other_devices.write_device(folder, device, 32, seed)
            row(device.name, self.train(folder), folder)

    def times(self) -> None:
        def cpu_s(*words: object) -> float:
            before = os.times()
            telltale(*words)
            return sum(os.times()[2:4]) - sum(before[2:4])

        heading("At 3.84 MS/s", "CPU time")
        fast = ("--sample-rate", "3.84M", "--runs", 3)
        two = self.simulate(*fast, "--programs", "bitcount,basicmath", "--tests", 0)
        print(f"| Train on two programs | {cpu_s('train', two, '-o', two / 'model'):.1f} s |")
        four = self.simulate(*fast, "--cores", 4, "--tests", 2)
        runs = telltale("inspect", four / "test.csv")[0]["runs"]
        signal_s = sum(run["duration_s"] for run in runs)
        following_s = cpu_s("scan", "-m", self.train(four), four / "test.csv")
        print(f"| Follow four programs for a second | {following_s / signal_s:.3f} s |")


def main() -> None:
    with tempfile.TemporaryDirectory() as root:
        study = Study(Path(root))
        parts = [study.cores, study.noise, study.variants, study.devices, study.times,
                 study.networks]
        for number, part in enumerate(parts, 1):
            study.seed = 1000 * number
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part()


if __name__ == "__main__":
    main()
