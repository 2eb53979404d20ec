"""Compares Kernelpad's sectors, bank passes and occupancy with the counters of Nsight Compute.

Usage: counters.py KERNELPAD [COUNTS]

This needs an H100 or an H200, with nvcc and ncu. If the JSON file COUNTS is named and does not exist, the counters are
only written to it. If it exists, they are read from it, and no GPU is needed.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from checker import answer_of
from reporting import report

SOURCE = Path(__file__).resolve().parent / "advice" / "counted.cu"
KERNELS = re.findall(r"__global__ void (\w+)", SOURCE.read_text())
ITEMS, BLOCK = 256 * 256, 256
METRICS = {
    "sectors": ["l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"],
    "passes": ["smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
               "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_st.sum"],
    "occupancy": ["sm__maximum_warps_per_active_cycle_pct"],
}


def counters() -> dict[str, dict[str, float]]:
    calls = "".join(f"{kernel}<<<{ITEMS // BLOCK}, {BLOCK}>>>(x, x + {ITEMS});" for kernel in KERNELS)
    with tempfile.TemporaryDirectory() as folder:
        main = f"int main() {{ float *x; cudaMalloc(&x, {8 * ITEMS}); {calls} return cudaDeviceSynchronize(); }}"
        Path(folder, "main.cu").write_text(SOURCE.read_text() + main)
        subprocess.run(["nvcc", "-arch=sm_90", "main.cu", "-o", "main"], cwd=folder, check=True)
        metrics = ",".join(metric for group in METRICS.values() for metric in group)
        output = subprocess.run(["ncu", "--csv", "--clock-control", "none", "--metrics", metrics, "./main"], cwd=folder,
                                check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = list(csv.DictReader(line for line in output.splitlines() if line.startswith('"')))
    return {kernel: {what: sum(float(row["Metric Value"].replace(",", "")) for row in rows
                               if row["Kernel Name"].startswith(kernel + "(") and row["Metric Name"] in names)
                     for what, names in METRICS.items()} for kernel in KERNELS}


def modelled(program: str, kernel: str) -> dict[str, float]:
    flags = [SOURCE, "--kernel", kernel, "--grid", ITEMS // BLOCK, "--block", BLOCK, f"--arg=x=[{ITEMS}]",
             f"--arg=y=[{ITEMS}]"]
    memory = answer_of(program, "check", *flags, "--all")["memory_model"]
    occupancy = answer_of(program, "facts", *flags, "--target", "sm_90")["facts"]["occupancy"]
    return {"sectors": memory["sectors"], "passes": memory["passes"], "occupancy": 100 * occupancy["share"]}


def main(program: str, counts_file: str = "") -> None:
    if counts_file and not Path(counts_file).exists():
        Path(counts_file).write_text(json.dumps(counters()))
        return
    counted = json.loads(Path(counts_file).read_text()) if counts_file else counters()
    for kernel in KERNELS:
        for what, own in modelled(program, kernel).items():
            if own or counted[kernel][what]:
                report(f"{kernel}: {what}, to ncu's", f"{own:.0f}, {counted[kernel][what]:.0f}",
                       own / max(counted[kernel][what], 1), 0.95, 1.05)


if __name__ == "__main__":
    main(*sys.argv[1:])
