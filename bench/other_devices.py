"""Simulated captures from a generator that shares nothing with `telltale simulate`.

Its programs are drawn at random, its sidebands are uneven tones whose phases wander, and each
device has its own sample rate, frequencies, times and file type.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Stint = tuple[str, float, float]  # A label, hertz and seconds.


@dataclass(frozen=True)
class Device:
    name: str
    rate: float
    loops_hz: tuple[float, float]
    states_s: tuple[float, float]
    carrier_hz: float | None  # None for a supply current, which is real and has no carrier.
    noise: float
    datatype: str = "cf32_le"
    lower_sideband: float = 0.7
    annotated: bool = True
    idle_s: float = 0.05


DEVICES = [
    Device("250 kS/s, loops of 4 to 35 kHz", 250e3, (4e3, 35e3), (0.1, 0.25), 0, 0.12),
    Device("1 MS/s in 8 bits, tuned 110 kHz off, brief states", 1e6, (30e3, 150e3), (0.025, 0.06),
           110e3, 0.1, "cu8"),
    Device("Upper sidebands only, no idle time", 300e3, (9e3, 45e3), (0.06, 0.15), -20e3, 0.08,
           "ci16_le", lower_sideband=0, idle_s=0),
    Device("A real signal without a carrier, 48 kS/s", 48e3, (900, 7e3), (0.4, 0.9), None, 0.08,
           "rf32_le"),
    Device("No annotations, 320 kS/s", 320e3, (8e3, 50e3), (0.08, 0.2), 5e3, 0.1, annotated=False),
]


class Generator:
    def __init__(self, device: Device, seed: int) -> None:
        self.device = device
        self.random = np.random.default_rng(seed)
        # Loops that are closer than this are one loop, by the measure that injections use.
        ladder = np.exp(np.arange(np.log(device.loops_hz[0]), np.log(device.loops_hz[1]), 0.075))
        loops = iter(self.random.permutation(ladder) * self.random.uniform(0.99, 1.01, len(ladder)))
        self.programs = {name: [(next(loops), self.random.uniform(*device.states_s))
                                for _ in range(states)]
                         for name, states in [("alpha", 6), ("beta", 3), ("gamma", 5)]}

    def run_of(self, program: str) -> list[Stint]:
        """`gamma` goes 0, 1 or 2, 3, and then round again or on to 4."""
        path = list(range(len(self.programs[program])))
        if program == "gamma":
            first = int(self.random.integers(1, 3))
            path = [0, first, 3, 0, 3 - first, 3, 4]
        return [(f"loop{state}", self.programs[program][state][0],
                 self.programs[program][state][1] * self.random.uniform(0.75, 1.25))
                for state in path]

    def inject(self, run: list[Stint], kind: int) -> None:
        at = int(self.random.integers(1, len(run) - 1))
        if kind == 0:
            hertz = run[at][1]
            while any(abs(hertz / stint[1] - 1) < 0.03 for stint in run):
                hertz = self.random.uniform(*self.device.loops_hz)
            run.insert(at, ("", hertz, self.device.states_s[0] * self.random.uniform(0.5, 1)))
        elif kind == 3:
            del run[at]
        else:
            at = int(self.random.integers(len(run)))
            run[at] = ("", run[at][1] * (0.97 if kind == 1 else 1.03), run[at][2])

    def tones(self, hertz: float, count: int) -> Any:
        device, random = self.device, self.random
        knots = random.normal(1 + random.normal(0, 0.0015), 0.002, count // 500 + 2)
        speed = np.interp(np.arange(count) / 500, np.arange(len(knots)), knots)
        phase = (np.cumsum(speed) * hertz / device.rate % 1 * 2 * np.pi).astype(np.float32)
        wave = np.zeros(count, np.complex64)
        for harmonic in range(1, 5):
            if harmonic * hertz + abs(device.carrier_hz or 0) < device.rate / 2:
                angle = harmonic * phase + np.float32(random.uniform(0, 7))
                wave.real += (1 + device.lower_sideband) * np.cos(angle) / harmonic ** 1.5
                wave.imag += (1 - device.lower_sideband) * np.sin(angle) / harmonic ** 1.5
        for start in random.integers(0, count, random.poisson(1)):
            wave[start:start + int(device.rate * device.states_s[0] / 60)] = 0
        return wave * np.float32(0.05 * random.uniform(0.7, 1.1))

    def signal_of(self, runs: list[list[Stint]]) -> tuple[Any, list[dict[str, Any]]]:
        device, random = self.device, self.random
        starts = [device.idle_s + (i > 0) * random.uniform(0, 2 * device.states_s[1])
                  for i in range(len(runs))]
        random.shuffle(starts)
        end_s = max(start + sum(stint[2] for stint in run) for start, run in zip(starts, runs))
        samples = np.full(int((end_s + device.idle_s) * device.rate) + 1, 0.5, np.complex64)
        annotations = []
        for start, run in zip(starts, runs):
            at = int(start * device.rate)
            for label, hertz, seconds in run:
                count = int(seconds * device.rate)
                samples[at:at + count] += self.tones(hertz, count)
                annotations.append(
                    {"core:sample_start": at, "core:sample_count": count, "core:label": label})
                at += count
        time = np.arange(len(samples)) / device.rate
        if device.carrier_hz is not None:
            tuning = device.carrier_hz + random.normal(0, device.rate / 2000) * (1 + time / end_s)
            samples *= np.exp(2j * np.pi * tuning * time)
        samples += 0.03 * np.exp(2j * np.pi * random.uniform(-0.5, 0.5) * device.rate * time)
        noise = random.standard_normal(2 * len(samples), np.float32).view(np.complex64)
        return samples + noise * np.float32(device.noise * len(runs) ** 0.5), annotations

    def write(self, path: Path, runs: list[list[Stint]], annotated: bool) -> None:
        samples, annotations = self.signal_of(runs)
        parts = samples.view(np.float32)
        {"cf32_le": parts, "rf32_le": samples.real, "ci16_le": (parts * 9000).astype("<i2"),
         "cu8": np.clip(parts * 70 + 128, 0, 255).astype("u1"),
         }[self.device.datatype].tofile(path.with_suffix(".sigmf-data"))
        path.write_text(json.dumps({
            "global": {"core:datatype": self.device.datatype, "core:sample_rate": self.device.rate,
                       "core:version": "1.0.0", "telltale:simulated": True},
            "captures": [{"core:sample_start": 0}],
            "annotations": annotations if annotated else []}))


def write_device(folder: Path, device: Device, tests: int, seed: int) -> None:
    """Writes train.csv, with four runs of each program, and test.csv, with one to three cores."""
    folder.mkdir(exist_ok=True)
    generator = Generator(device, seed)
    rows = {"train": ["path,label,program"], "test": ["path,label,program"]}
    for number, program in enumerate(list(generator.programs) * 4):
        name = f"train{number}.sigmf-meta"
        generator.write(folder / name, [generator.run_of(program)], device.annotated)
        rows["train"].append(f"{name},benign,{program}")
    for number in range(2 * tests):
        programs = list(generator.random.permutation(list(generator.programs)))[:1 + number % 3]
        runs = [generator.run_of(program) for program in programs]
        if number % 2:
            generator.inject(runs[0], number // 2 % 4)
        name = f"test{number}.sigmf-meta"
        generator.write(folder / name, runs, False)
        rows["test"].append(f"{name},injected,{programs[0]}" if number % 2 else
                            f"{name},benign,{'+'.join(programs)}")
    for part, lines in rows.items():
        (folder / f"{part}.csv").write_text("\n".join(lines) + "\n")
