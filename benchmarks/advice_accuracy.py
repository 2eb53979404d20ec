"""Measures what the known fix of each slow kernel gains, and compares that with the advice for the kernel.

Usage: advice_accuracy.py KERNELPAD DEVICE [GAINS]

The gains are measured on DEVICE. If the JSON file GAINS is named and does not exist, they are only written to it. If it
exists, they are read from it, and DEVICE may be a target such as sm_90. So the advice can be judged on another machine.
"""

import json
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

from reporting import report

FOLDER = Path(__file__).resolve().parent / "advice"


def answer_for(program: str, command: str, case: dict[str, Any], *flags: str) -> Any:
    sizes = [size.replace("x", ",") for size in case["slow"].split()]
    words = [program, command, str(FOLDER / "slow.cl"), "--kernel", case["kernel"], "--global", sizes[0], "--local",
             sizes[1], *(f"--arg={value}" for value in case["values"]), *flags, "--json"]
    answer = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=False).stdout)
    if answer["status"] != "ok":
        raise RuntimeError(f"{case['kernel']}: {answer['message']}")
    return answer


def times_of(program: str, device: str, case: dict[str, Any]) -> tuple[float, float]:
    """The nanoseconds of the slow kernel, and how many times faster its twin is. The two must agree."""
    sizes = " ".join(f"[{size}]" for size in case["fixed"].replace("x", ",").split())
    twin = f"kernel:{case['kernel']}_fixed {sizes}"
    answer = answer_for(program, "bench", case, "--device", device, "--against", twin, "--rtol=1e-3", "--seconds=0.2")
    return answer["timing"]["median_ns"], answer["comparisons"][0]["ratio"]


def main(program: str, device: str, gains_file: str = "") -> None:
    is_target = device.startswith(("sm_", "gfx"))
    cases = tomllib.loads((FOLDER / "cases.toml").read_text())["gpu" if is_target or device == "gpu" else "cpu"]
    if gains_file and Path(gains_file).exists():
        times = json.loads(Path(gains_file).read_text())
    else:
        times = {case["kernel"]: times_of(program, device, case) for case in cases}
        if gains_file:
            Path(gains_file).write_text(json.dumps(times))
            return

    first = close = 0
    for case in cases:
        answer = answer_for(program, "advise", case, "--target" if is_target else "--device", device)
        nanoseconds, gain = times[case["kernel"]]
        estimate = next((item["speedup"] for item in answer["advice"] if item["rule"] == case["rule"]), 0)
        first += bool(answer["advice"]) and answer["advice"][0]["rule"] == case["rule"]
        close += gain / 2 <= estimate <= 2 * gain
        given = ", ".join(f"{item['rule']} {item['speedup']:.1f}" for item in answer["advice"][:3])
        print(f"  {case['kernel']:<10}{nanoseconds / 1e3:>8.0f} us, {answer['model_ns'] / 1e3:>6.0f} by the model; "
              f"{case['rule']} {gain:.1f}; advice: {given}", flush=True)
    report("The known fix comes first", f"{first} of {len(cases)}", first / len(cases), 0.8)
    report("Its gain is estimated within a factor of 2", f"{close} of {len(cases)}", close / len(cases), 0.8)


if __name__ == "__main__":
    main(*sys.argv[1:])
