"""The baseline for tuning: Kernel Tuner on the sweep of the ladder's register-blocked SGEMM.

Usage: kernel_tuner_sweep.py PLATFORM_NAME DEVICE_NAME PROJECT.kpad N

It tries every configuration, verifies each against NumPy, and prints the best as one JSON object.
"""

import contextlib
import json
import sys
import tomllib
from pathlib import Path

import kernel_tuner
import numpy as np
import pyopencl as cl

from device_baselines import find_device


def main(platform_name: str, device_name: str, project_path: str, size: str) -> None:
    device = find_device(platform_name, device_name)
    path, n = Path(project_path), int(size)
    project = tomllib.loads(path.read_text())
    sweep = {name: [int(value) for value in str(values).split(",")] for name, values in project["sweep"].items()}
    fixed = [f"-D{name}={value}" for name, value in project["defines"].items() if name not in sweep]

    random = np.random.default_rng(1)
    a, b = (random.random((n, n), dtype=np.float32) for _ in range(2))
    with contextlib.redirect_stdout(sys.stderr):  # Its progress.
        results, _ = kernel_tuner.tune_kernel(
            project["kernel"], (path.parent / project["source"]).read_text(), (n, n),
            [a, b, np.zeros_like(a), np.int32(n)], sweep,
            block_size_names=["GROUP_X", "GROUP_Y"], grid_div_x=["GROUP_X", "TN"], grid_div_y=["GROUP_Y", "TM"],
            compiler_options=fixed, answer=[None, None, a @ b, None], lang="OpenCL",
            platform=cl.get_platforms().index(device.platform), device=device.platform.get_devices().index(device))

    timed = [result for result in results if isinstance(result.get("time"), float)]  # A failed one has no time.
    best = min(timed, key=lambda result: float(result["time"]))
    print(json.dumps({"best": {name: int(best[name]) for name in sweep}, "best_ns": round(best["time"] * 1e6),
                      "configurations": len(timed)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
