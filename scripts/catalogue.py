"""The workloads of workloads/catalogue.tsv, and how to build and run them."""

import csv
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TELLTALE = os.environ.get("TELLTALE", str(ROOT / "build/telltale"))
BIN = Path(os.environ.get("WORKLOADS_BIN", ROOT / "build/workloads/bin"))
BUILDS = ("O0", "O2", "O3-static", "Os-stripped")
CANNOT_RUN_HERE = 77


@dataclass(frozen=True)
class Workload:
    name: str
    label: str
    family: str
    source: str
    activity: str
    held_out: bool
    packages: list[str]

    def commands(self, scratch: Path, seconds: float) -> dict[str, list[str]]:
        """A command for each build of a stand-in or look-alike, or one for a packaged program."""
        if self.source == "package":
            return {self.name: [str(ROOT / "workloads/run"), self.name, str(scratch), str(seconds)]}
        builds = (BIN / f"{self.name}-{build}" for build in BUILDS)
        return {path.name: [str(path), str(seconds)] for path in builds if path.exists()}


def workloads() -> list[Workload]:
    with open(ROOT / "workloads/catalogue.tsv", newline="") as file:
        return [Workload(row["name"], row["label"], row["family"], row["source"], row["activity"],
                         row["held_out"] == "yes", (row["packages"] or "").split())
                for row in csv.DictReader(file, delimiter="\t")]


def prepare(chosen: list[Workload], scratch: Path) -> None:
    """Builds and installs what the workloads need, and makes their inputs in `scratch`."""
    if "TELLTALE" not in os.environ:
        subprocess.run([ROOT / "scripts/build", "telltale"], check=True)
    if "WORKLOADS_BIN" not in os.environ:
        subprocess.run([ROOT / "scripts/build", "workloads/all"], check=True)
    packages = sorted({package for workload in chosen for package in workload.packages})
    subprocess.run([ROOT / "scripts/install-packages", *packages], check=True)
    subprocess.run([ROOT / "workloads/prepare", scratch], check=True)
