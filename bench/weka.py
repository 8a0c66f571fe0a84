"""Runs the classifiers of Debian's Weka, with their defaults, on ARFF files."""

import math
import os
import re
import resource
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")

# Weka's class for each kind. Weka 3.6 has no SGD; SPegasos is its descent on the hinge loss.
CLASSES = {
    "oner": "rules.OneR",
    "jrip": "rules.JRip",
    "part": "rules.PART",
    "j48": "trees.J48",
    "naive-bayes": "bayes.NaiveBayes",
    "bayes-net": "bayes.BayesNet",
    "logistic": "functions.Logistic",
    "simple-logistic": "functions.SimpleLogistic",
    "sgd": "functions.SPegasos",
    "smo": "functions.SMO",
    "mlp": "functions.MultilayerPerceptron",
}


class Result(NamedTuple):
    right: tuple[int, int]  # Of the benign and of the malicious test rows.
    build_s: float  # By the clock, as Weka reports it.
    cpu_s: float  # Of the whole process.


def write_arff(path: Path, names: Sequence[str],
               rows: Iterable[tuple[Sequence[object], bool]]) -> Path:
    """Each row is its values, and whether it is malicious."""
    with path.open("w") as file:
        file.write("@relation rows\n")
        file.writelines(f"@attribute {name} numeric\n" for name in names)
        file.write("@attribute label {benign,malicious}\n@data\n")
        for values, malicious in rows:
            file.write(f"{','.join(map(str, values))},{'malicious' if malicious else 'benign'}\n")
    return path


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(classifier: str, train: Path, test: Path, most_s: float | None = None) -> Result:
    """If it is stopped at `most_s`, nothing is right, and only its CPU time so far is known."""
    command = ["java", "-XX:+UseSerialGC", "-Xmx3g", "-cp", JAR, f"weka.classifiers.{classifier}",
               "-o", "-t", str(train), "-T", str(test)]
    before_s = children_cpu_s()
    try:
        text = subprocess.check_output(command, text=True, timeout=most_s)
    except subprocess.TimeoutExpired:
        return Result((0, 0), math.inf, children_cpu_s() - before_s)
    benign, malicious = re.findall(r"^ *(\d+) +(\d+) \|", text, re.MULTILINE)[-2:]
    build_s = float(re.findall(r"Time taken to build model: ([\d.]+)", text)[0])
    return Result((int(benign[0]), int(malicious[1])), build_s, children_cpu_s() - before_s)
