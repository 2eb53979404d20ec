"""Measures the profiler and the tuner beside their baselines, in one run.

Usage: profiler.py KERNELPAD DEVICE [PART...]

The parts are timing, comparisons, ceilings, ladder (on a GPU) and sweep (on a CPU). The sweep needs the Python of an
environment with Kernel Tuner, in KERNEL_TUNER_PYTHON.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Optional

import numpy as np

import device_baselines as baselines
from reporting import middle_pair, report

HERE = Path(__file__).resolve().parent
LADDER = HERE.parent / "kernels" / "ladder"
TRIAD = LADDER / "1-triad" / "triad_2_coalesced.kpad"
ROUNDS = 3

# Its time is proportional to its rounds. The last line makes each copy a program of its own.
CHAIN = """
kernel void chain(global const float *x, global float *y) {{
    float value = x[get_global_id(0)];
    #pragma unroll 4
    for (int round = 0; round < {rounds}; ++round)
        value = value * 0.5f + 1.0f;
    y[get_global_id(0)] = value;
}}
kernel void copy_{name}(global int *unused) {{}}
"""


def defines(values: dict[str, Any]) -> list[str]:
    return [f"-D{name}={value}" for name, value in values.items()]


class Benchmarks:
    def __init__(self, program: str, wanted: str) -> None:
        self.program, self.wanted = program, wanted
        named = self.kernelpad("build", TRIAD)["device"]
        self.names = [named["platform"], named["name"]]
        self.device = baselines.find_device(*self.names)
        self.is_gpu = any(d["id"] == named["id"] and d["type"] == "gpu" for d in self.kernelpad("devices")["devices"])
        self.peaks: Optional[tuple[float, float]] = None

    def kernelpad(self, *words: object, env: Optional[dict[str, str]] = None) -> Any:
        command = [self.program, *map(str, words), "--device", self.wanted, "--json"]
        answer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, env=env, check=False).stdout)
        if answer["status"] != "ok":
            raise RuntimeError(f"{' '.join(command)}: {answer['message']}")
        return answer

    def clpeak(self) -> tuple[float, float]:
        self.peaks = self.peaks or baselines.clpeak(self.device)
        return self.peaks

    def timing(self) -> None:
        """The reported median against that of a bare loop of launches, which knows nothing of restoring inputs."""
        triad, sgemm = TRIAD, LADDER / "4-sgemm" / "sgemm_1_naive.kpad"
        random = np.random.default_rng(1)
        on_gpu = [(triad, 1 << 26), (triad, 1 << 20), (sgemm, 2048)]
        for project, n in on_gpu if self.is_gpu else [(triad, 1 << 24), (sgemm, 256)]:
            first, second = (random.random(n if project == triad else n * n, dtype=np.float32) for _ in range(2))
            out, size = np.zeros_like(first), np.int32(n)
            arguments = [out, first, second, np.float32(3), size] if project == triad else [first, second, out, size]
            pairs: list[tuple[float, float]] = []
            for _ in range(ROUNDS):
                answer = self.kernelpad("bench", project, "--arg", f"n={n}", "--expect", "c=")
                launch = answer["launch"]
                pairs.append((answer["timing"]["median_ns"], baselines.event_loop_ns(
                    self.device, project.with_suffix(".cl").read_text(), "", answer["kernel"], launch["global"],
                    launch["local"], arguments, 1)))
            own, bare = middle_pair(pairs)
            figure = f"{own / 1e3:.1f} us, {bare / 1e3:.1f} us"
            what = f"{project.stem}, n = {n}, to a bare loop"
            if self.is_gpu:
                report(what, figure, own / bare, 0.98, 1.02)
            else:
                print(f"{what:<44}{figure:>36}   {own / bare:.3f}", flush=True)

    def comparisons(self) -> None:
        """Twenty processes make five comparisons of each kind, with the default settings."""
        percent, items = (5, 1 << 22) if self.is_gpu else (25, 1 << 11)
        same: list[Any] = []
        planted: list[Any] = []
        with tempfile.TemporaryDirectory() as folder:
            for name, rounds in [("own", 20 * (100 + percent)), ("same", 20 * (100 + percent)), ("quick", 2000)]:
                Path(folder, f"{name}.cl").write_text(CHAIN.format(name=name, rounds=rounds))
            rivals = [word for name in ["same", "quick"] * 5 for word in ("--against", Path(folder, f"{name}.cl"))]
            for _ in range(20):
                results = self.kernelpad("bench", Path(folder, "own.cl"), "--kernel", "chain", "--local", 64, "--arg",
                                         f"x=[{items}] rand()", "--arg", f"y=[{items}] noinit", *rivals)["comparisons"]
                same += results[0::2]
                planted += results[1::2]
        for results, what in [(same, "A kernel with itself"), (planted, f"A planted slowdown of {percent} %")]:
            ratio = statistics.median(result["ratio"] for result in results)
            excluding = sum(not result["low"] <= 1 <= result["high"] for result in results)
            figure = f"ratio {ratio:.3f}, {excluding} intervals without 1"
            verdicts = [result["verdict"] for result in results]
            if results is same:
                report(f"{what}: called different", figure, 100 - verdicts.count("indistinguishable"), high=5)
            else:
                report(f"{what}: called slower", figure, verdicts.count("slower"), low=90)

    def ceilings(self) -> None:
        own = self.kernelpad("bench", TRIAD, "--roofline", "--fresh")["roofline"]
        for key, unit, peak in zip(["gb_per_s", "gflop_per_s"], ["GB/s", "GFLOP/s"], self.clpeak()):
            report(f"Ceiling in {unit}, to clpeak's", f"{own[key]:.0f}, {peak / 1e9:.0f}", own[key] * 1e9 / peak, 0.95)

    def ladder(self) -> None:
        """Tunes each last step, and then measures it against the earlier ones, whose outputs must agree."""
        for folder, n in zip(sorted(LADDER.iterdir()), [1 << 28, 16384, 1 << 28, 4096]):
            *earlier, last = sorted(folder.glob("*_[1-5]_*.kpad"))  # Later steps are for CUDA or for a CPU.
            is_sgemm = folder.name.endswith("sgemm")
            flags = ["--arg", f"n={n}"]
            best = self.kernelpad("tune", last, *flags)["best"]
            answer = self.kernelpad("bench", last, *flags, *defines(best[0]),
                                    *(word for step in earlier for word in ("--against", step)))
            if any(step["outputs"]["result"] != "right" for step in answer["comparisons"]):
                raise RuntimeError(f"the steps of {folder.name} do not agree")
            own = answer["throughput"]["gflop_per_s" if is_sgemm else "gb_per_s"]
            peak = 2 * n**3 / baselines.clblast_sgemm_ns(self.device, n) if is_sgemm else self.clpeak()[0] / 1e9
            report(f"{last.stem}, to {'CLBlast' if is_sgemm else 'clpeak'}",
                   f"{own:.0f}, {peak:.0f} {'GFLOP/s' if is_sgemm else 'GB/s'}", own / peak, 1.1 if is_sgemm else 0.85)
            steps = ", ".join(f"{own * step['ratio']:.0f}" for step in answer["comparisons"])
            print(f"  the earlier steps: {steps}; tuned to {best[0]}, with {len(best) - 1} ties", flush=True)

    def sweep(self) -> None:
        """Each sweep is a new process with an empty driver cache."""
        project = LADDER / "4-sgemm" / "sgemm_3_registers.kpad"
        script = [os.environ["KERNEL_TUNER_PYTHON"], str(HERE / "kernel_tuner_sweep.py")]
        times, verdicts = [], []
        for _ in range(ROUNDS):
            with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
                start = time.perf_counter()
                best = self.kernelpad("tune", project, env={**os.environ, "XDG_CACHE_HOME": ours})["best"]
                middle = time.perf_counter()
                output = subprocess.run([*script, *self.names, str(project), "256"], check=True, capture_output=True,
                                        env={**os.environ, "XDG_CACHE_HOME": theirs})
                times.append((middle - start, time.perf_counter() - middle))
                other = json.loads(output.stdout.splitlines()[-1])["best"]

                text = project.read_text().replace('source = "', f'source = "{project.parent}/')
                for name, value in other.items():
                    text = re.sub(rf"^{name} = \d+$", f"{name} = {value}", text, flags=re.MULTILINE)
                rival = Path(theirs, "winner.kpad")
                rival.write_text(text)
                duel = self.kernelpad("bench", project, *defines(best[0]), "--against", rival)["comparisons"][0]
            verdicts.append(duel["verdict"])
            print(f"  {times[-1][0]:.1f} s, {times[-1][1]:.1f} s; {list(best[0].values())} with {len(best) - 1} ties "
                  f"is {duel['verdict']} against {list(other.values())}: {duel['ratio']:.2f}", flush=True)
        own, baseline = middle_pair(times)
        report("A sweep of 36, to Kernel Tuner's time", f"{own:.1f} s, {baseline:.1f} s", own / baseline, high=0.45)
        report("Its winner is slower than Kernel Tuner's", f"of {ROUNDS} sweeps", verdicts.count("slower"), high=0)


def main(program: str, device: str, *parts: str) -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache  # The user's remembered ceilings stay as they are.
        benchmarks = Benchmarks(program, device)
        known = {"timing": benchmarks.timing, "comparisons": benchmarks.comparisons, "ceilings": benchmarks.ceilings}
        known.update({"ladder": benchmarks.ladder} if benchmarks.is_gpu else {"sweep": benchmarks.sweep})
        if unknown := set(parts) - set(known):
            sys.exit(f"on this device the parts are {', '.join(known)}, not {', '.join(unknown)}")
        print(benchmarks.names[1], flush=True)
        for part in parts or known:
            known[part]()


if __name__ == "__main__":
    main(*sys.argv[1:])
