"""Runs Kernelpad's search and Kernel Tuner's strategies on recorded spaces, and compares the speeds that they reach.

Usage: recorded_searches.py KERNELPAD T4_FILE...

The files are such as those of the Auto Tuning Association's benchmark hub. This needs Kernel Tuner.
"""

import contextlib
import gzip
import io
import json
import random
import statistics
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import kernel_tuner
import numpy as np
from constraint import FunctionConstraint

from checker import answer_of
from reporting import report

TRIES = 100
SEEDS = range(30)
STRATEGIES = ["random_sample", "greedy_ils", "dual_annealing", "genetic_algorithm", "simulated_annealing", "pso",
              "diff_evo", "bayes_opt"]

Times = dict[tuple[Any, ...], float]


def read_times(path: str) -> tuple[list[str], Times]:
    """A configuration that has failed takes for ever."""
    with gzip.open(path) if path.endswith(".gz") else open(path, "rb") as file:
        results = json.load(file)["results"]
    return list(results[0]["configuration"]), {
        tuple(result["configuration"].values()):
        result["measurements"][0]["value"] if result["invalidity"] == "correct" else float("inf") for result in results}


def own_share(program: str, path: str, seed: int) -> float:
    answer = answer_of(program, "tune", "--replay", path, "--budget", TRIES, "--seed", seed)
    found = min(each["median_ns"] or float("inf") for each in answer["configurations"])
    return float(answer["recorded_best_ns"] / found)


def write_cache(path: Path, names: list[str], values: dict[str, list[Any]], times: Times) -> None:
    entries = {",".join(map(str, key)): {
        **dict(zip(names, key)), "time": "RuntimeFailedConfig" if time == float("inf") else time, "compile_time": 0,
        "verification_time": 0, "benchmark_time": 0, "strategy_time": 0, "framework_time": 0}
        for key, time in times.items()}
    path.write_text(json.dumps({"device_name": "recorded", "kernel_name": "k", "problem_size": 1, "objective": "time",
                                "tune_params_keys": names, "tune_params": values, "cache": entries}))


def peer_share(cache: Path, values: dict[str, list[Any]], times: Times, strategy: str, seed: int) -> float:
    random.seed(seed)
    np.random.seed(seed)
    with contextlib.redirect_stdout(io.StringIO()):
        results, _ = kernel_tuner.tune_kernel(
            "k", "__global__ void k() {}", 1, [], values, cache=str(cache), simulation_mode=True, strategy=strategy,
            strategy_options={"max_fevals": TRIES}, quiet=True, block_size_names=["none"],
            restrictions=[FunctionConstraint(lambda *chosen: chosen in times)])
    tried = list(dict.fromkeys(tuple(result[name] for name in values) for result in results))[:TRIES]
    return min(times.values()) / min(times[key] for key in tried)


def main(program: str, *paths: str) -> None:
    warnings.simplefilter("ignore")
    shares: dict[str, list[float]] = {name: [] for name in ["Kernelpad", *STRATEGIES]}
    for path in paths:
        shares["Kernelpad"].append(statistics.mean(own_share(program, path, seed) for seed in SEEDS))
        names, times = read_times(path)
        values = {name: sorted({key[index] for key in times}) for index, name in enumerate(names)}
        with tempfile.TemporaryDirectory() as folder:
            cache = Path(folder, "cache.json")
            write_cache(cache, names, values, times)
            for strategy in STRATEGIES:
                shares[strategy].append(statistics.mean(peer_share(cache, values, times, strategy, s) for s in SEEDS))
        figures = ", ".join(f"{name} {each[-1]:.3f}" for name, each in shares.items())
        print(f"  {Path(path).name}: {figures}", flush=True)
    means = {name: statistics.mean(each) for name, each in shares.items()}
    own = means.pop("Kernelpad")
    best = max(means, key=lambda name: means[name])
    report(f"Share of the best speed after {TRIES} tries", f"{len(paths)} spaces", own, 0.93)
    report(f"To Kernel Tuner's best, {best}", f"{own:.3f}, {means[best]:.3f}", own / means[best], 1.0)


if __name__ == "__main__":
    main(*sys.argv[1:])
