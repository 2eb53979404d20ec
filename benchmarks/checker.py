"""Measures Check beside plain Oclgrind, and the memory model beside a GPU, in one run.

Usage: checker.py KERNELPAD DEVICE [PART...]

The parts are check and transposes. Only a GPU is held to the model's ranking.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from reporting import middle_pair, report

KERNELS = Path(__file__).resolve().parent.parent / "kernels"
ROUNDS = 5


def floats(count: int) -> str:
    return f"<size={4 * count} float range=0:1:{count - 1}>"


def whole(value: int) -> str:
    return f"<size=4 int> {value}"


# Gallery kernels, with the defines, sizes and arguments of a .sim file that both programs run.
LAUNCHES = {
    "02-saxpy/saxpy": ("", "524288 1 1 256 1 1", ["<size=4 float> 2", *[floats(1 << 19)] * 2, whole(1 << 19)]),
    "03-matmul-naive/matmul_naive": ("", "128 128 1 16 16 1", [floats(1 << 14)] * 3 + [whole(128)]),
    "04-matmul-tiled/matmul_tiled": ("#define TILE 16\n", "128 128 1 16 16 1", [floats(1 << 14)] * 3 + [whole(128)]),
    "05-reduction/reduction": ("", "131072 1 1 128 1 1", [floats(1 << 17), floats(1024), "<size=512>", whole(1 << 17)]),
    "06-transpose/transpose": ("#define TILE 16\n", "512 512 1 16 16 1", [floats(1 << 18)] * 2 + [whole(512)] * 2),
}


def seconds_of(folder: str, *command: str) -> float:
    start = time.perf_counter()
    ended = subprocess.run(command, cwd=folder, check=True, capture_output=True)
    if command[0] == "oclgrind-kernel" and ended.stderr.strip():
        raise RuntimeError(ended.stderr.decode()[:500])
    return time.perf_counter() - start


def check(program: str) -> None:
    """A check always traces, so one time of ours stands against both baselines."""
    with tempfile.TemporaryDirectory() as folder:
        for path, (defines, sizes, arguments) in LAUNCHES.items():
            name = Path(path).name
            Path(folder, "k.cl").write_text(defines + (KERNELS / "gallery" / f"{path}.cl").read_text())
            Path(folder, "k.sim").write_text("\n".join(["k.cl", name, sizes, *arguments, ""]))
            rounds = [(seconds_of(folder, program, "check", "k.sim", "--all"),
                       seconds_of(folder, "oclgrind-kernel", "--data-races", "--uninitialized", "k.sim"),
                       seconds_of(folder, "oclgrind-kernel", "--build-options", "-O0", "k.sim")) for _ in range(ROUNDS)]
            for index, what, target in [(1, "Check, to Oclgrind's", 1.3), (2, "trace, to plain -O0", 1.5)]:
                own, baseline = middle_pair([(times[0], times[index]) for times in rounds])
                report(f"{name}: {what}", f"{own:.2f} s, {baseline:.2f} s", own / baseline, high=target)


def answer_of(program: str, *words: object) -> Any:
    return json.loads(subprocess.run([program, *map(str, words), "--json"], check=True, capture_output=True).stdout)


def transposes(program: str, device: str) -> None:
    """On a GPU, each step must beat the one before, as it does in the model."""
    steps = sorted((KERNELS / "ladder" / "2-transpose").glob("*.kpad"))[:3]
    flags = ["--arg", "n=8192"]
    profiles = [answer_of(program, "bench", step, *flags, "--device", device) for step in steps]
    times = [profile["timing"]["median_ns"] for profile in profiles]
    cycles = [answer_of(program, "check", step, *flags, "--groups", 16)["memory_model"]["cycles"] for step in steps]
    for step, nanoseconds, count in zip(steps, times, cycles):
        print(f"  {step.stem}: {nanoseconds / 1e3:.0f} us, {nanoseconds / times[-1]:.2f} of the last; "
              f"{count / 1e6:.0f} million cycles, {count / cycles[-1]:.2f}")
    if any(d["id"] == profiles[0]["device"]["id"] and d["type"] == "gpu"
           for d in answer_of(program, "devices")["devices"]):
        agreeing = sum(times[k] > times[k + 1] and cycles[k] > cycles[k + 1] for k in range(2))
        report("Transposes that rank as modelled", "of 2 pairs", agreeing, low=2)


def main(program: str, device: str, *parts: str) -> None:
    if "check" in parts or not parts:
        check(program)
    if "transposes" in parts or not parts:
        transposes(program, device)


if __name__ == "__main__":
    main(*sys.argv[1:])
