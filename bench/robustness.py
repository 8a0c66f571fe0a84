#!/usr/bin/env python3
"""Prints the tables of docs/robustness.md. Arguments choose parts: monotonic, hardening."""

import statistics
import sys
from typing import Any

from accuracy import DATA
from botnets import print_table
from studies import lines


def recalls(points: list[Any], perturbation: str, physical: bool) -> dict[float, float]:
    return {point["intensity"]: point["recall"] for point in points
            if (point["perturbation"], point["physical"]) == (perturbation, physical)}


def monotonic() -> None:
    data = str(DATA / "opcodes/opcodes.csv")
    rows = []
    for flags in ("--kind logistic", "--kind boosted", "--monotonic --kind positive-weights",
                  "--monotonic --kind logistic", "--monotonic --kind boosted"):
        cost = lines("compare", data, "--counters", "all", *flags.split())[0]
        curve = recalls(lines("robustness", data, *flags.split()), "add-only", True)
        rows.append([f"`{flags}`", f"{cost['balanced_accuracy']:.3f}",
                     *(f"{curve[intensity]:.3f}" for intensity in (0, 0.03, 0.3, 10)),
                     f"{cost['score_ns']:.0f} ns", f"{cost['model_bytes'] / 1e3:.0f} kB"])
    print_table(["Flags", "Balanced accuracy", "Recall at 0", "0.03", "0.3", "10", "Scoring",
                 "Size"], rows)


def hardening() -> None:
    data = str(DATA / "ransomware/machine-a.csv")
    models = ("id3", "tree", "tree --harden", "lstm", "lstm --harden")
    results = [lines("robustness", data, "--kind", *model.split()) for model in models]
    rows = [["Clean balanced accuracy",
             *(f"{points[0]['clean_balanced_accuracy']:.3f}" for points in results)],
            ["Clean recall", *(f"{points[0]['recall']:.3f}" for points in results)]]
    for name in ("fgsm", "jsma", "deepfool", "pgd"):
        rows.append([f"`{name}`, unconstrained, at 0.3",
                     *(f"{recalls(points, name, False)[0.3]:.3f}" for points in results)])
    for name in ("add-only", "jsma", "deepfool", "pgd", "mixing", "dilution", "slowing"):
        curves = [list(recalls(points, name, True).values()) for points in results]
        rows.append([f"`{name}`, physical: mean recall lost",
                     *(f"{curve[0] - statistics.mean(curve[1:]):.3f}" for curve in curves)])
    print_table(["", *(f"`{model}`" for model in models)], rows)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("monotonic", "hardening"):
        {"monotonic": monotonic, "hardening": hardening}[part]()
