"""NumPy's side of the scale benchmarks.

Usage: numpy_baselines.py FOLDER make|NAME

`make` writes the data files. Any other name runs that baseline twice, and prints the second run's nanoseconds.
"""

import sys
import time
from pathlib import Path
from typing import Callable

import numpy as np

FILLED = 1 << 26


def make(folder: Path) -> None:
    np.save(folder / "large.npy", np.arange(1 << 28, dtype=np.int32))
    np.save(folder / "small.npy", np.arange((1 << 28) - (1 << 14), 1 << 28, dtype=np.int32))  # As many digits.
    table = np.random.default_rng(1).random((500_000, 10), dtype=np.float32)
    np.savetxt(folder / "large.csv", table, delimiter=",", fmt="%.7g")
    np.savetxt(folder / "quarter.csv", table[:125_000], delimiter=",", fmt="%.7g")


def main() -> None:
    folder, name = Path(sys.argv[1]), sys.argv[2]
    if name == "make":
        make(folder)
        return
    baselines: dict[str, Callable[[], object]] = {
        "load": lambda: np.load(folder / "large.npy"),
        "loadtxt": lambda: np.loadtxt(folder / "large.csv", delimiter=",", dtype=np.float32),
        "full": lambda: np.full(FILLED, 1.5, dtype=np.float32),
        "arange": lambda: np.arange(FILLED, dtype=np.float32),
        "default_rng": lambda: np.random.default_rng(1).random(FILLED, dtype=np.float32),
    }
    baselines[name]()
    start = time.perf_counter_ns()
    kept = baselines[name]()
    print(time.perf_counter_ns() - start)
    del kept


if __name__ == "__main__":
    main()
