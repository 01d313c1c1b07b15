#!/usr/bin/env python3
"""Compares `roofcast scale` with Extra-P at extrapolating series whose largest points are held out.

Usage: extrapolation.py ROOFCAST [RECORDED_SWEEP...]     (needs `pip install extrap`)
"""

import json
import logging
import math
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from extrap.fileio.file_reader.jsonlines_file_reader import read_jsonlines_file
from extrap.modelers.model_generator import ModelGenerator
from extrap.modelers.single_parameter.basic import SingleParameterModeler

SEED = 2
TRIALS = 5
REPETITIONS = 5
NOISES = (0.01, 0.05)

Law = Callable[[float], float]


@dataclass
class Series:
    """Repeated times at the points that are fitted, and the time at each that is held out."""

    variable: str
    fitted: dict[float, list[float]]
    held_out: dict[float, float]


def thread_laws(rng: random.Random) -> list[Law]:
    """Five of the nine are sums of terms that the tools search; the others are not."""
    serial, overhead = 10 ** rng.uniform(-2.5, -0.7), 10 ** rng.uniform(-4.5, -3)
    limit = rng.uniform(6, 40)
    return [
        lambda p: serial + (1 - serial) / p,
        lambda p: (1 + serial * (p - 1) + overhead * p * (p - 1)) / p,
        lambda p: 1 / p + 10 * overhead * math.log2(p),
        lambda p: 1 / p + serial / math.sqrt(p),
        lambda p: 1 + serial * math.log2(p),
        lambda p: math.hypot(1 / p, 1 / limit),
        lambda p: p**-0.85,
        lambda p: math.ceil(1000 / p) / 1000 + serial,
        lambda p: 1 + serial * p**0.6,
    ]


def size_laws(rng: random.Random) -> list[Law]:
    """Six of the eight are sums of terms that the tools search."""
    start = rng.uniform(0, 1)
    return [
        lambda n: start + n / 100,
        lambda n: start + n * math.log2(n) / 700,
        lambda n: start + (n / 100) ** 1.5,
        lambda n: start + (n / 100) ** 2,
        lambda n: start + (n / 100) ** 3,
        lambda n: 4 * start * (n / 100) ** 2 + (n / 100) ** 3,
        lambda n: (n / 100) ** 2.81,
        lambda n: n / 100 * (1 + start * n / (n + 1000)),
    ]


def synthetic(variable: str, noise: float, rng: random.Random) -> list[Series]:
    """Six points are fitted and two held out. None is 1, at which Extra-P gives up logarithms."""
    first, laws = (2, thread_laws) if variable == "threads" else (100, size_laws)
    points = [float(first * 2**i) for i in range(8)]
    return [
        Series(
            variable,
            {x: [law(x) * rng.lognormvariate(0, noise) for _ in range(REPETITIONS)] for x in points[:6]},
            {x: law(x) for x in points[6:]},
        )
        for _ in range(TRIALS)
        for law in laws(rng)
    ]


def scale(roofcast: str, *arguments: str) -> Any:
    command = [roofcast, "scale", "--format", "json", *arguments]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def recorded(roofcast: str, path: str) -> list[Series]:
    """Each input of the whole run, with the largest third of its thread counts held out."""
    times: dict[str, dict[float, float]] = defaultdict(dict)
    for result in scale(roofcast, "--from", path)["results"]:
        if result["region"] == "" and result["time_s"]:
            times[result["input"]][float(result["threads"])] = result["time_s"]
    series = []
    for curve in times.values():
        points = sorted(x for x in curve if x > 1)
        kept = len(points) - len(points) // 3
        if kept >= 5:
            fitted = {x: [curve[x]] for x in points[:kept]}
            series.append(Series("threads", fitted, {x: curve[x] for x in points[kept:]}))
    return series


def write_series(series: list[Series], path: Path) -> None:
    lines = [
        json.dumps({"params": {each.variable: x}, "callpath": str(index), "metric": "time", "value": value})
        for index, each in enumerate(series)
        for x, values in each.fitted.items()
        for value in values
    ]
    path.write_text("\n".join(lines) + "\n")


def roofcast_errors(roofcast: str, series: list[Series], path: Path) -> tuple[list[float], float]:
    """The relative errors, and the share of the held-out times inside the 90% interval."""
    variable = "threads" if series[0].variable == "threads" else "size"
    option = "--extrapolate" if variable == "threads" else "--extrapolate-size"
    targets = ",".join(f"{x:.0f}" for x in series[0].held_out)
    errors, inside = [], 0
    for trend in scale(roofcast, "--from", str(path), option, targets)["laws"]:
        for point in trend["extrapolated"]:
            truth = series[int(trend["region"])].held_out[point[variable]]
            errors.append(abs(point["time_s"] / truth - 1))
            inside += point["time_interval_s"][0] <= truth <= point["time_interval_s"][1]
    return errors, inside / len(errors)


def extrap_errors(series: list[Series], path: Path, mode: str) -> list[float]:
    """`mode` is "default", "negative" for negative exponents too, or "cost" to fit p T(p)."""
    experiment = read_jsonlines_file(str(path))
    for measurements in experiment.measurements.values():
        for measurement in measurements if mode == "cost" else []:
            measurement *= measurement.coordinate[0]
    modeler = SingleParameterModeler()
    modeler.allow_negative_exponents = mode == "negative"
    generator = ModelGenerator(experiment, modeler=modeler, use_median=True)
    generator.model_all()
    return [
        abs(float(model.hypothesis.function.evaluate(x)) / (x if mode == "cost" else 1) / truth - 1)
        for (callpath, _), model in generator.models.items()
        for x, truth in series[int(callpath.name)].held_out.items()
    ]


def summary(errors: list[float]) -> str:
    return f"{statistics.median(errors):.1%} / {statistics.mean(errors):.1%}"


def compare(roofcast: str, name: str, series: list[Series]) -> None:
    modes = ["default", "negative", "cost"] if series[0].variable == "threads" else ["default"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "series.jsonl"
        write_series(series, path)
        ours, covered = roofcast_errors(roofcast, series, path)
        theirs = {mode: extrap_errors(series, path, mode) for mode in modes}
    best = min(modes, key=lambda mode: statistics.median(theirs[mode]))
    cells = [summary(ours), summary(theirs["default"]), f"{summary(theirs[best])} ({best})"]
    print(f"| {name} | {len(series)} | {' | '.join(cells)} | {covered:.0%} |")


def main(roofcast: str, *sweeps: str) -> None:
    logging.disable(logging.WARNING)
    rng = random.Random(SEED)
    print("| Series | Count | roofcast | Extra-P | Extra-P, in its best mode | In the interval |")
    print("|---|---|---|---|---|---|")
    for variable, name in (("threads", "Threads"), ("n", "Sizes")):
        for noise in NOISES:
            compare(roofcast, f"{name}, {noise:.0%} noise", synthetic(variable, noise, rng))
    for path in sweeps:
        compare(roofcast, Path(path).stem, recorded(roofcast, path))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
