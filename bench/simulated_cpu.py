"""Writes labelled VCDs of a simulated toy processor, with a manifest and the truth.

    python3 bench/simulated_cpu.py DIR [--runs 100] [--cycles 4096] [--seed 1]

Each program is a few loops of made-up instructions, and each run of it draws new bases for its
code, heap and stack, and a new start for its cycle counter. Half of each program's runs also hold
one short planted sequence in one register. Nothing here is a real processor or real malware.

DIR/manifest.csv has path, label and program. DIR/truth.csv has, for each malicious run, the
pattern, the signal, and its cycles and seconds; `end_cycle` is the first after the sequence.
"""

import argparse
import csv
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

MASK = 0xFFFFFFFF
PAGE = 4096
PERIOD_NS = 10
SCOPE = "cpu"
REGISTERS = [f"r{number}" for number in range(24)]
# With the clock, 32 signals.
WIDTHS = {"pc": 32, "sp": 32, "lr": 32, **dict.fromkeys(REGISTERS, 32), "mem_addr": 32,
          "mem_write": 1, "flags": 4, "counter": 32}
PATTERNS = ["stride", "constant", "toggle", "loop", "magic"]
MAGIC = random.Random(0).choices(range(1 << 24, MASK), k=32)

State = dict[str, int]


@dataclass(frozen=True)
class Instruction:
    operation: str
    target: str
    source: str
    constant: int


@dataclass(frozen=True)
class Plant:
    pattern: str
    signal: str
    first_cycle: int
    end_cycle: int


def write_program(draw: random.Random) -> list[list[Instruction]]:
    """Functions, each the body of one loop over a few of the registers."""
    operations = ["count", "count", "walk", "walk", "load", "store", "hash", "move", "constant"]
    functions = []
    for _ in range(draw.randint(4, 8)):
        used = draw.sample(REGISTERS, draw.randint(6, 12))
        functions.append([Instruction(draw.choice(operations), draw.choice(used),
                                      draw.choice(used), draw.randrange(256))
                          for _ in range(draw.randint(6, 40))])
    return functions


def execute(instruction: Instruction, state: State, heap: int, draw: random.Random) -> None:
    operation, target, source = instruction.operation, instruction.target, instruction.source
    value = state[target]
    is_pointer = heap <= value < heap + 256 * PAGE
    state["mem_write"] = int(operation == "store")
    if operation == "count":
        value = value + 1 if value < PAGE else 0
    elif operation == "walk":
        step = (1, 4, 8, 16, 64)[instruction.constant % 5]
        value = value + step if is_pointer else heap + instruction.constant * 2048
        state["mem_addr"] = value
    elif operation in ("load", "store"):
        state["mem_addr"] = state["sp"] + 4 * (instruction.constant % 16)
        value = draw.randrange(256) if operation == "load" else value
    elif operation == "hash":
        value = draw.getrandbits(32)
    elif operation == "move":
        value = state[source]
    else:
        value = instruction.constant
    state[target] = value & MASK
    state["flags"] = (value == 0) << 2 | (value & 1) << 1


def run_program(functions: list[list[Instruction]], draw: random.Random) -> Iterator[State]:
    """The state in each cycle, without end. It is the same object every time."""
    code, heap, stack = (start + PAGE * draw.randrange(1 << 14)
                         for start in (0x10000000, 0x50000000, 0xB0000000))
    state = dict.fromkeys(WIDTHS, 0) | {"mem_addr": stack, "counter": draw.getrandbits(32)}
    while True:
        number = draw.randrange(len(functions))
        state["lr"] = code + 4 * draw.randrange(64)
        state["sp"] = stack - 32 * number
        for _ in range(draw.randint(2, 12)):
            for offset, instruction in enumerate(functions[number]):
                state["pc"] = code + 512 * (number + 1) + 4 * offset
                state["counter"] = (state["counter"] + 1) & MASK
                execute(instruction, state, heap, draw)
                yield state


def planted_value(pattern: str, step: int, state: State, start: State) -> int:
    if pattern == "stride":  # A page at a time, as over a probe array.
        return (start["sp"] - (1 << 24) + PAGE * step) & MASK
    if pattern == "constant":  # A mode flag that keeps coming back.
        return 0x539 if step % 3 == 0 else state["mem_addr"] & 0xFF
    if pattern == "toggle":
        return 0xAAAAAAAA if step % 2 else 0x55555555
    if pattern == "magic":  # The same large numbers each time, as of a key schedule.
        return MAGIC[step]
    return start["pc"] + 4 * (step % 3)


def trace(functions: list[list[Instruction]], cycles: int, plant: Plant | None,
          draw: random.Random) -> Iterator[tuple[State, bool]]:
    """Each cycle's signals, and whether the planted sequence is among them."""
    start: State = {}
    for cycle, state in zip(range(cycles), run_program(functions, draw)):
        if plant and plant.first_cycle <= cycle < plant.end_cycle:
            start = start or dict(state)
            value = planted_value(plant.pattern, cycle - plant.first_cycle, state, start)
            yield state | {plant.signal: value}, True
        else:
            yield state, False


def vcd_lines(cycles: Iterator[tuple[State, bool]]) -> Iterator[str]:
    codes = {name: chr(ord("#") + number) for number, name in enumerate(WIDTHS)}
    yield from ["$comment simulated: a toy processor $end", "$timescale 1ns $end",
                f"$scope module {SCOPE} $end", "$var wire 1 ! clk $end",
                *(f"$var reg {WIDTHS[name]} {code} {name} $end" for name, code in codes.items()),
                "$upscope $end", "$enddefinitions $end"]
    written: State = {}
    time = 0
    for state, _ in cycles:
        yield f"#{time}\n1!"
        for name, value in state.items():
            if written.get(name) != value:
                written[name] = value
                yield f"b{value:b} {codes[name]}" if WIDTHS[name] > 1 else f"{value}{codes[name]}"
        yield f"#{time + PERIOD_NS // 2}\n0!"
        time += PERIOD_NS
    yield f"#{time}"


def table_lines(cycles: Iterator[tuple[State, bool]]) -> Iterator[str]:
    yield ",".join(["cycle", "label", *(f"{SCOPE}.{name}" for name in WIDTHS)])
    for cycle, (state, is_planted) in enumerate(cycles):
        yield ",".join([str(cycle), "malicious" if is_planted else "benign",
                        *(f"{value:#x}" for value in state.values())])


def draw_plant(pattern: str, registers: list[str], cycles: int, draw: random.Random) -> Plant:
    length = draw.randint(16, 32)
    first = draw.randrange(1, cycles - length)
    return Plant(pattern, "pc" if pattern == "loop" else draw.choice(registers), first,
                 first + length)


def write_data(folder: Path, runs: int = 100, cycles: int = 4096, seed: int = 1,
               programs: int = 10, registers: int = 4, patterns: list[str] | None = None,
               tables: bool = False) -> None:
    """The sequences are planted in the first `registers` registers, and in the program counter."""
    folder.mkdir(parents=True, exist_ok=True)
    draw = random.Random(seed)
    sources = [write_program(draw) for _ in range(programs)]
    with (folder / "manifest.csv").open("w") as listing, (folder / "truth.csv").open("w") as known:
        manifest = csv.writer(listing, lineterminator="\n")
        truth = csv.writer(known, lineterminator="\n")
        manifest.writerow(["path", "label", "program", "origin"])
        truth.writerow(["run", "pattern", "signal", "first_cycle", "end_cycle", "start_s", "end_s"])
        for number in range(runs):
            name = f"simulated-{number:04}.{'csv' if tables else 'vcd'}"
            program = number // 2 % programs
            plant = None
            if number % 2:
                plant = draw_plant(draw.choice(patterns or PATTERNS), REGISTERS[:registers],
                                   cycles, draw)
                span = (plant.first_cycle, plant.end_cycle)
                truth.writerow([name, plant.pattern, f"{SCOPE}.{plant.signal}", *span,
                                *(cycle * PERIOD_NS / 1e9 for cycle in span)])
            lines = (table_lines if tables else vcd_lines)(
                trace(sources[program], cycles, plant, draw))
            (folder / name).write_text("\n".join([*lines, ""]))
            label = "" if tables else "malicious" if plant else "benign"
            manifest.writerow([name, label, f"program-{program}", "simulated"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--cycles", type=int, default=4096, help="at least 64")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--programs", type=int, default=10)
    parser.add_argument("--registers", type=int, default=4, choices=range(1, len(REGISTERS) + 1),
                        metavar="N", help="how many registers may hold a planted sequence")
    parser.add_argument("--patterns", nargs="+", choices=PATTERNS)
    parser.add_argument("--tables", action="store_true",
                        help="write CSV trace tables with a label for each cycle instead")
    write_data(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
