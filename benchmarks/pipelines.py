"""Measures host scripts, the library and pinned transfers beside hand-written host programs, in one run.

Usage: pipelines.py KERNELPAD HOST_BENCHMARK DEVICE [PART...]

The parts are script, library and pinned. Only a GPU is held to the rate of pinned transfers.
"""

import importlib.util
import statistics
import subprocess
import sys
from pathlib import Path

from checker import answer_of
from reporting import middle_pair, report

HERE = Path(__file__).resolve().parent
PROJECT = HERE / "launches" / "launches.kpad"
SOURCE = PROJECT.with_suffix(".cl")
LAUNCHES = 10_000
PINNED_BYTES = 1 << 28
ROUNDS = 7


def rows_of(*command: object) -> list[list[str]]:
    output = subprocess.check_output([*map(str, command)], input=SOURCE.read_text(), text=True)
    return [line.split() for line in output.splitlines()]


def median_of(rows: list[list[str]], column: int) -> float:
    return statistics.median(float(row[column]) for row in rows)


def script(program: str, device: str, bare: list[str]) -> None:
    """A run is a new process's first loop, with the events for its timeline. A profile repeats it without events."""
    baselines = {"plain C++": (bare, 1.3)}
    if importlib.util.find_spec("pyopencl"):
        baselines["PyOpenCL"] = [sys.executable, str(HERE / "launch_loop.py"), *bare[1:]], 1.0
    else:
        print("PyOpenCL is not installed, and is left out")
    flags = [PROJECT, "--device", device, "--param", f"launches={LAUNCHES}"]
    pairs: dict[tuple[str, str], list[tuple[float, float]]] = {}
    with_events = []
    for _ in range(ROUNDS):
        run = answer_of(program, "run", *flags)["time_ns"]
        profile = answer_of(program, "bench", *flags, "--seconds", 1)["timing"]["median_ns"]
        for name, (command, _target) in baselines.items():
            rows = rows_of(*command, "loop", LAUNCHES, 1)
            pairs.setdefault(("profile", name), []).append((profile, median_of(rows, 0)))
            pairs.setdefault(("run", name), []).append((run, float(rows[0][0])))
        with_events.append((run, float(rows_of(*bare, "events", LAUNCHES, 0)[0][0])))
    for (kind, name), times in sorted(pairs.items()):
        own, baseline = middle_pair(times)
        report(f"{LAUNCHES:,} launches: {kind}, to {name}", f"{own / 1e6:.1f} ms, {baseline / 1e6:.1f} ms",
               own / baseline, high=baselines[name][1])
        ratios = [one / other for one, other in times]
        print(f"  single pairs: {min(ratios):.2f} to {max(ratios):.2f}")
    own, baseline = middle_pair(with_events)
    print(f"  to C++ with an event for each launch: {own / 1e6:.1f} ms, {baseline / 1e6:.1f} ms, {own / baseline:.2f}")


def library(bare: list[str]) -> None:
    for count in (64, 1 << 20):
        rows = rows_of(*bare, "calls", count)
        for kind in ("containers", "arrays"):
            own, baseline = (median_of([row for row in rows if row[0] == kind], column) for column in (2, 3))
            report(f"A call with {kind} of {count:,}", f"{own / 1e3:.1f} us, {baseline / 1e3:.1f} us", own / baseline,
                   high=1.1)


def pinned(program: str, device: str, bare: list[str], is_gpu: bool) -> None:
    """The only transfers of a new process, against the bare program's warm ones."""
    flags = [SOURCE, "--device", device, "--arg", "from=[64]", "--arg", f"to=[{PINNED_BYTES // 4}] i", "--global", 64]

    def rates(mode: str) -> dict[str, float]:
        totals = answer_of(program, "run", *flags, "--memory", f"to={mode}")["totals"]
        return {total["kind"]: total["bytes"] / total["time_ns"] for total in totals if total["name"] == "to"}

    rounds = [(rates("pinned"), rows_of(*bare, "pinned", PINNED_BYTES)) for _ in range(ROUNDS)]
    unpinned = rates("device")
    for column, kind in enumerate(["upload", "download"]):
        own, baseline = middle_pair([(ours[kind], PINNED_BYTES / median_of(rows, column)) for ours, rows in rounds])
        figure = f"{own:.1f} GB/s, {baseline:.1f} GB/s"
        if is_gpu:
            report(f"Pinned {kind}", figure, own / baseline, low=0.9)
        else:
            print(f"Pinned {kind}: {figure}")
        print(f"  not pinned: {unpinned[kind]:.1f} GB/s")


def main(program: str, host_benchmark: str, device: str, *parts: str) -> None:
    chosen = answer_of(program, "run", PROJECT, "--device", device)["device"]  # It also fills the driver's cache.
    bare = [host_benchmark, chosen["platform"], chosen["name"]]
    if "script" in parts or not parts:
        script(program, device, bare)
    if "library" in parts or not parts:
        library(bare)
    if "pinned" in parts or not parts:
        devices = answer_of(program, "devices")["devices"]
        pinned(program, device, bare, any(d["id"] == chosen["id"] and d["type"] == "gpu" for d in devices))


if __name__ == "__main__":
    main(*sys.argv[1:])
